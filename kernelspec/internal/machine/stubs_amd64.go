package machine

const stubSize = 9

package machine

const stubSize = 8

// Package std registers the everyday packages of the standard library.
// Its data derives from Go's, under the licence in ../NOTICE.
package std

//go:generate go run ../../internal/bindgen archive/zip bufio bytes cmp compress/gzip container/heap container/list container/ring context crypto/md5 crypto/rand crypto/sha1 crypto/sha256 encoding encoding/base64 encoding/binary encoding/csv encoding/gob encoding/hex encoding/json encoding/xml errors flag fmt hash hash/crc32 hash/fnv html html/template image image/color image/color/palette image/draw image/gif image/jpeg image/png io io/fs io/ioutil iter log log/slog maps math math/big math/bits math/cmplx math/rand math/rand/v2 net/http net/url os os/exec path path/filepath reflect regexp runtime slices sort strconv strings sync sync/atomic text/tabwriter text/template time unicode unicode/utf16 unicode/utf8

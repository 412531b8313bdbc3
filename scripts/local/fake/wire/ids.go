package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"sync/atomic"
)

// IDs makes identifiers in the form of a UUID. The same Seed gives the same
// sequence. It is safe for concurrent use.
type IDs struct {
	Seed uint64
	made atomic.Uint64
}

// Next returns a new identifier.
func (s *IDs) Next() string {
	sum := sha256.Sum256([]byte(strconv.FormatUint(s.Seed, 10) + "/" + strconv.FormatUint(s.made.Add(1), 10)))
	h := hex.EncodeToString(sum[:16])
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

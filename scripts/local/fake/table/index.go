package table

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/google/btree"
)

// keyLimits are the most bytes in a partition key and in a sort key.
var keyLimits = [...]int{2048, 1024}

// index is one ordering of a table's items: by its primary key or by a
// secondary one.
type index struct {
	name string // Empty for the primary key.
	// keys are the partition key and, if there is one, the sort key.
	keys []string
	// identity is keys followed by the table's keys: what tells two entries
	// apart, and all that a secondary index shows of an item.
	identity []string
	entries  *btree.BTreeG[entry]
	// visible is what queries see: entries, or a snapshot while frozen.
	visible *btree.BTreeG[entry]
}

// entry places an item in an index. All indexes share the item's bytes.
type entry struct {
	position string
	item     item
}

func newIndex(name string, keys, tableKeys []string) *index {
	identity := slices.Clone(keys)
	for _, key := range tableKeys {
		if !slices.Contains(identity, key) {
			identity = append(identity, key)
		}
	}
	entries := btree.NewG(32, func(a, b entry) bool { return a.position < b.position })
	return &index{name: name, keys: keys, identity: identity, entries: entries, visible: entries}
}

// A position is a hash of the partition key followed by each identity
// attribute, escaped and terminated so that byte order is key order. The hash
// scatters partitions, as AWS does, and makes each scan segment one range.
const (
	hashSpace  = 1 << 31
	terminator = "\x00\x01"
	// beyond sorts after all that can follow a prefix: UTF-8 has no such byte.
	beyond = "\xff"
)

func escape(key string) string { return strings.ReplaceAll(key, "\x00", "\x00\x02") }

func hashPrefix(hash uint32) string { return string(binary.BigEndian.AppendUint32(nil, hash)) }

// partitionPrefix starts every position in a partition.
func partitionPrefix(key string) string { return string(appendPartition(nil, key)) }

func appendPartition(position []byte, key string) []byte {
	position = binary.BigEndian.AppendUint32(position, crc32.ChecksumIEEE([]byte(key))%hashSpace)
	return append(append(position, escape(key)...), terminator...)
}

// position returns where an item belongs, or "" if it lacks a key.
func (ix *index) position(it item) string {
	position := make([]byte, 0, 256)
	for i, name := range ix.identity {
		switch v := it.get(name); {
		case v.kind == kindAbsent:
			return ""
		case i == 0:
			position = appendPartition(position, v.data)
		default:
			position = append(append(position, escape(v.data)...), terminator...)
		}
	}
	return string(position)
}

// locate returns the position of a key, which must hold the identity
// attributes and nothing else.
func (ix *index) locate(key item) (string, error) {
	found := 0
	for name, v := range key.all {
		if !slices.Contains(ix.identity, name) || v.kind != kindString {
			return "", invalid("The provided key element does not match the schema: %s", name)
		}
		if err := ix.checkKey(name, v); err != nil {
			return "", err
		}
		found++
	}
	if found != len(ix.identity) {
		return "", invalid("The provided key element does not match the schema: want %s", strings.Join(ix.identity, ", "))
	}
	return ix.position(key), nil
}

// checkKey refuses a value that an attribute cannot have as a key of ix.
func (ix *index) checkKey(name string, v value) error {
	const problem = "One or more parameter values were invalid: "
	switch i := slices.Index(ix.keys, name); {
	case i < 0 || v.kind == kindAbsent:
		return nil
	case v.kind != kindString:
		return invalid(problem+"Type mismatch for key %s expected: S actual: %s", name, v.kind)
	case v.data == "":
		return invalid(problem+"The AttributeValue for a key attribute cannot contain an empty string value. Key: %s", name)
	case len(v.data) > keyLimits[i]:
		return invalid(problem+"Size of key %s has exceeded the maximum size limit of %d bytes", name, keyLimits[i])
	}
	return nil
}

// replace swaps one version of an item for the next in a secondary index and
// returns the write units that costs.
func (ix *index) replace(before, after item) (units float64) {
	from, to := ix.position(before), ix.position(after)
	if from != "" && from != to {
		ix.entries.Delete(entry{position: from})
		units++
	}
	if to != "" {
		// Also when the keys are unchanged, so the old version can be freed.
		ix.entries.ReplaceOrInsert(entry{to, after})
		if from != to {
			units++
		}
	}
	return units
}

// span is the positions from low, inclusive, to high, exclusive.
type span struct{ low, high string }

// walk visits the entries in a span until visit returns false.
func (ix *index) walk(s span, forward bool, visit func(entry) bool) {
	if forward {
		ix.visible.AscendRange(entry{position: s.low}, entry{position: s.high}, visit)
		return
	}
	ix.visible.DescendLessOrEqual(entry{position: s.high}, func(e entry) bool {
		return e.position == s.high || (e.position >= s.low && visit(e))
	})
}

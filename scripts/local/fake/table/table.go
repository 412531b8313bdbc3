package table

import (
	"maps"
	"regexp"
	"slices"
)

const maxItemBytes = 400 << 10

var validName = regexp.MustCompile(`^[a-zA-Z0-9_.-]{3,255}$`)

type table struct {
	definition definition
	primary    *index
	secondary  []*index
	// items has the entries of primary by position, which is faster to look up.
	items map[string]item
}

// definition is a CreateTable request.
type definition struct {
	TableName              string
	AttributeDefinitions   []struct{ AttributeName, AttributeType string }
	KeySchema              keySchema
	GlobalSecondaryIndexes []indexDefinition `json:",omitzero"`
	BillingMode            string            `json:",omitzero"`
}

type indexDefinition struct {
	IndexName  string
	KeySchema  keySchema
	Projection struct{ ProjectionType string }
}

type keySchema []struct{ AttributeName, KeyType string }

func (s keySchema) names() ([]string, error) {
	switch {
	case len(s) == 1 && s[0].KeyType == "HASH":
		return []string{s[0].AttributeName}, nil
	case len(s) == 2 && s[0].KeyType == "HASH" && s[1].KeyType == "RANGE" && s[0].AttributeName != s[1].AttributeName:
		return []string{s[0].AttributeName, s[1].AttributeName}, nil
	}
	return nil, unsupported("this KeySchema; give one HASH key and at most one other RANGE key")
}

func newTable(d definition) (*table, error) {
	if !validName.MatchString(d.TableName) {
		return nil, invalid("TableName must match %s", validName)
	}
	if d.BillingMode != "PAY_PER_REQUEST" {
		return nil, unsupported("provisioned tables; set BillingMode to PAY_PER_REQUEST")
	}
	keys, err := d.KeySchema.names()
	if err != nil {
		return nil, err
	}
	t := &table{definition: d, primary: newIndex("", keys, nil), items: map[string]item{}}
	for _, ix := range d.GlobalSecondaryIndexes {
		if err := t.addIndex(ix); err != nil {
			return nil, err
		}
	}
	return t, t.checkAttributeDefinitions()
}

func (t *table) addIndex(d indexDefinition) error {
	if !validName.MatchString(d.IndexName) || t.index(d.IndexName) != nil {
		return invalid("IndexName must be unique and match %s", validName)
	}
	if d.Projection.ProjectionType != "KEYS_ONLY" {
		return unsupported("a ProjectionType other than KEYS_ONLY")
	}
	keys, err := d.KeySchema.names()
	if err != nil {
		return err
	}
	t.secondary = append(t.secondary, newIndex(d.IndexName, keys, t.primary.keys))
	return nil
}

func (t *table) checkAttributeDefinitions() error {
	var defined []string
	for _, a := range t.definition.AttributeDefinitions {
		if a.AttributeType != "S" {
			return unsupported("keys of a type other than S")
		}
		defined = append(defined, a.AttributeName)
	}
	used := slices.Clone(t.primary.keys)
	for _, ix := range t.secondary {
		used = append(used, ix.keys...)
	}
	slices.Sort(defined)
	slices.Sort(used)
	if !slices.Equal(defined, slices.Compact(used)) {
		return invalid("AttributeDefinitions must list each key attribute once, and nothing else")
	}
	return nil
}

// index returns the named index, the primary one for "", or nil.
func (t *table) index(name string) *index {
	if name == "" {
		return t.primary
	}
	for _, ix := range t.secondary {
		if ix.name == name {
			return ix
		}
	}
	return nil
}

// checkIndexKey refuses a value that some secondary index cannot hold.
func (t *table) checkIndexKey(name string, v value) error {
	for _, ix := range t.secondary {
		if err := ix.checkKey(name, v); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) load(position string) item { return t.items[position] }

// store replaces the item at a position and returns the indexes' write units.
func (t *table) store(position string, before, after item) (indexUnits float64) {
	switch after {
	case before:
		return 0
	case "":
		t.primary.entries.Delete(entry{position: position})
		delete(t.items, position)
	default:
		t.primary.entries.ReplaceOrInsert(entry{position, after})
		t.items[position] = after
	}
	for _, ix := range t.secondary {
		indexUnits += ix.replace(before, after)
	}
	return indexUnits
}

func (t *table) describe(status string) map[string]any {
	d := t.definition
	description := map[string]any{
		"TableName":            d.TableName,
		"TableStatus":          status,
		"AttributeDefinitions": d.AttributeDefinitions,
		"KeySchema":            d.KeySchema,
		"BillingModeSummary":   map[string]string{"BillingMode": d.BillingMode},
		"ItemCount":            t.primary.entries.Len(),
	}
	type indexDescription struct {
		indexDefinition
		IndexStatus string
	}
	var indexes []indexDescription
	for _, ix := range d.GlobalSecondaryIndexes {
		indexes = append(indexes, indexDescription{ix, status})
	}
	if indexes != nil {
		description["GlobalSecondaryIndexes"] = indexes
	}
	return description
}

func (db *DB) table(name string) (*table, error) {
	t := db.tables[name]
	if t == nil {
		return nil, newException("ResourceNotFoundException", "Requested resource not found: Table: %q not found", name)
	}
	return t, nil
}

func (db *DB) createTable(d *definition) (any, error) {
	t, err := newTable(*d)
	if err != nil {
		return nil, err
	}
	if db.tables[d.TableName] != nil {
		return nil, newException("ResourceInUseException", "Table already exists: %s", d.TableName)
	}
	db.tables[d.TableName] = t
	return map[string]any{"TableDescription": t.describe("ACTIVE")}, nil
}

type tableRequest struct{ TableName string }

func (db *DB) describeTable(r *tableRequest) (any, error) {
	t, err := db.table(r.TableName)
	if err != nil {
		return nil, err
	}
	return map[string]any{"Table": t.describe("ACTIVE")}, nil
}

func (db *DB) deleteTable(r *tableRequest) (any, error) {
	t, err := db.table(r.TableName)
	if err != nil {
		return nil, err
	}
	delete(db.tables, r.TableName)
	return map[string]any{"TableDescription": t.describe("DELETING")}, nil
}

type listTablesRequest struct {
	ExclusiveStartTableName string
	Limit                   *int
}

func (db *DB) listTables(r *listTablesRequest) (any, error) {
	const maxLimit = 100
	limit := maxLimit
	if r.Limit != nil {
		limit = *r.Limit
	}
	if limit < 1 || limit > maxLimit {
		return nil, invalid("Limit must be from 1 to %d", maxLimit)
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(db.tables)), func(name string) bool {
		return name <= r.ExclusiveStartTableName
	})
	if len(names) > limit {
		return map[string]any{"TableNames": names[:limit], "LastEvaluatedTableName": names[limit-1]}, nil
	}
	return map[string]any{"TableNames": names}, nil
}

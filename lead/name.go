package lead

import (
	"slices"
	"strings"
)

var legalForms = strings.Fields("the inc incorporated corp corporation co company llc llp ltd limited plc gmbh ag kg sa sas sarl sl srl spa bv nv ab oy lda ltda pty")

// SameName reports whether two texts spell one company's name, but for case, accents, spacing and legal form.
func SameName(a, b string) bool {
	core := func(name string) string {
		words := Words(strings.ReplaceAll(name, ".", ""))
		return strings.Join(slices.DeleteFunc(words, func(w string) bool { return slices.Contains(legalForms, w) }), "")
	}
	return core(a) != "" && core(a) == core(b)
}

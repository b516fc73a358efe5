package enrich_test

import (
	"testing"

	"github.com/leadline/leadline/enrich"
)

func TestSeniorityInFiveLanguages(t *testing.T) {
	// Each level starts with English, Spanish, German, French and Portuguese. Titles that mislead follow.
	for want, titles := range map[string][]string{
		"c_level":    {"Co-Founder & CEO", "Directora General", "Geschäftsführerin", "Président-directeur général", "Sócio-fundador", "C.E.O.", "Partner"},
		"vp":         {"SVP, Sales", "VP Student Success", "Vicepresidenta de Ventas", "Vizepräsident Vertrieb", "Vice-présidente marketing", "Vice-Presidente Comercial"},
		"director":   {"Head of Fleet", "Director de Logística", "Leiter Einkauf", "Directrice des achats", "Diretora de Operações", "Chief of Staff"},
		"manager":    {"Team Lead", "Jefa de Compras", "Teamleiterin", "Responsable logistique", "Coordenador de Frota", "Partner Manager"},
		"individual": {"Engineer", "Analista", "Sachbearbeiterin", "Comptable", "Motorista", "Assistant to the CEO", "Product Owner", "Former CEO", "International Sales"},
		"entry":      {"Intern", "Becaria", "Werkstudent", "Stagiaire", "Estagiário", "CEO Office Intern"},
		"":           {"", " - ", "N/A"},
	} {
		for _, title := range titles {
			equal(t, title, enrich.Seniority(title), want)
		}
	}
}

package enrich

import (
	"strings"

	"github.com/leadline/leadline/lead"
)

// levels is searched in order, so "assistant to the CEO" and "vice president"
// are settled before "CEO" and "president" are seen. A final * matches any ending.
var levels = []struct {
	name    string
	phrases []string
}{
	{"individual", phrases("former, retired, ex, ehemalige*, jubilad*, retraite*, aposentad*")},
	{"entry", phrases("intern, trainee, apprentice, werkstudent*, praktikant*, azubi, auszubildende*, becari*, estudiante, " +
		"practicante, stagiaire, etudiant*, alternant*, apprenti*, estagiari*, estudante")},
	{"individual", phrases("assistant to, executive assistant, personal assistant, pa to, ea to, office of the, assistent*, asistente, assistante, assistant de, " +
		"secretary to, secretaria de, product owner, process owner, business partner, account executive, chef de projet, chef de produit, art director")},
	{"director", phrases("chief of staff")},
	{"vp", phrases("vp, svp, evp, avp, v p, vice president*, vicepresident*, vizeprasident*")},
	{"manager", phrases("partner manager, partner marketing manager, office manager")},
	{"c_level", phrases("chief, ceo, cfo, coo, cto, cio, cmo, cro, cpo, ciso, chro, cdo, cco, c e o, founder, cofounder, owner, president*, chair*, " +
		"managing director, managing partner, general partner, geschaftsfuhr*, geschaeftsfuehr*, vorstand*, inhaber*, grunder*, mitgrunder*, " +
		"director general, directora general, gerente general, consejero delegado, consejera delegada, fundador*, cofundador*, propietari*, duen*, " +
		"pdg, p dg, dg, directeur general, directrice generale, fondat*, cofondat*, gerant, gerante, diretor geral, diretora geral, diretor executivo, " +
		"diretora executiva, proprietari*, socio, socia")},
	{"director", phrases("director*, dir, head, general manager, gm, direktor*, bereichsleit*, leiter*, leitung, prokurist*, directeur, directrice, diretor*")},
	{"manager", phrases("manager*, mgr, supervisor*, team lead*, lead, *leiter, *leiterin, gerente, jefe, jefa, responsable, encargad*, coordinador*, " +
		"chef, cheffe, gestor*, chefe, coordenador*, responsavel")},
	{"entry", phrases("student*, internship")}, // unless they are what a senior person is in charge of
}

func phrases(list string) []string {
	var out []string
	for phrase := range strings.SplitSeq(list, ", ") {
		out = append(out, strings.NewReplacer(" *", "", "* ", "").Replace(" "+phrase+" "))
	}
	return out
}

// Seniority reads a job title in English, Spanish, German, French or Portuguese as c_level,
// vp, director, manager, individual or entry. It is empty when there is no title.
func Seniority(title string) string {
	words := strings.Join(lead.Words(title), " ")
	switch words {
	case "", "n a", "na", "none", "unknown", "other":
		return ""
	case "partner":
		return "c_level"
	}
	words = " " + words + " "
	for _, level := range levels {
		for _, phrase := range level.phrases {
			if strings.Contains(words, phrase) {
				return level.name
			}
		}
	}
	return "individual"
}

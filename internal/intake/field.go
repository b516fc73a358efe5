// Package intake turns attendee files and form submissions into leads.
package intake

import (
	"regexp"
	"slices"
	"strings"

	"github.com/leadline/leadline/lead"
)

// Field is what a column or a form's question holds.
type Field string

// The fields of a lead. A user may assign any of them to a column.
const (
	Email       Field = "email"
	FirstName   Field = "first_name"
	LastName    Field = "last_name"
	FullName    Field = "name"
	Company     Field = "company"
	Title       Field = "title"
	Website     Field = "website"
	Phone       Field = "phone"
	Message     Field = "message"
	CompanySize Field = "company_size"
)

// Fields lists the fields that a user may assign.
func Fields() []Field {
	return []Field{Email, FirstName, LastName, FullName, Company, Title, Website, Phone, Message, CompanySize}
}

// How well a header names a field. Of several columns for one field the best is used.
const (
	hint      = 1 + iota // such as Username for the email
	mentioned            // in a question, or marked as the second choice
	named
	preferred // marked as the attendee's own, or their work's
)

// terms is searched in order, so "company size" is settled before "company" is seen.
var terms = []struct {
	field   Field
	rank    int
	phrases []string
}{
	{Email, named, split("email, e mail, emails, mail, emailaddress, emailadresse, mailadresse, correo, correo electronico, correo e, courriel, " +
		"mailadres, adresse electronique, mel, correio eletronico, correio electronico, endereco eletronico")},
	{CompanySize, named, split("company size, organization size, organisation size, employees, employee count, numemployees, headcount, " +
		"empleados, tamano de la empresa, tamano de empresa, mitarbeiter, mitarbeiterzahl, unternehmensgroße, unternehmensgrosse, firmengroße, " +
		"effectif, taille de l entreprise, funcionarios, tamanho da empresa")},
	{Website, named, split("company website, company url, company domain, website, web site, web, homepage, sitio web, pagina web, webseite, " +
		"site web, site internet, site da empresa")},
	{Website, hint, split("domain, dominio, domaine, site")},
	{FullName, preferred, split("full name, fullname, first and last name, first last name, name and surname, nombre completo, nombre y apellidos, " +
		"nombre y apellido, apellidos y nombre, vor und nachname, vollstandiger name, nom complet, nom et prenom, prenom et nom, nom prenom, " +
		"prenom nom, nome completo")},
	{FirstName, named, split("first name, firstname, given name, forename, fname, vorname, voornaam, prenom, primer nombre, nombre de pila, primeiro nome, nome proprio")},
	{LastName, named, split("last name, lastname, surname, family name, lname, apellido, apellidos, nachname, familienname, nom de famille, " +
		"sobrenome, ultimo nome, cognome, achternaam")},
	{Title, named, split("job title, jobtitle, job role, job position, designation, position, cargo, puesto, funktion, berufsbezeichnung, jobtitel, " +
		"stellenbezeichnung, fonction, poste, intitule du poste, titre du poste, funcao, qualifica, functie")},
	{Title, mentioned, split("title, job, occupation, profession, job function, beruf, profesion, profissao, titre")},
	{Company, named, split("company, companyname, organization, organisation, employer, business name, account name, firm, empresa, organizacion, " +
		"compania, razon social, firma, firmenname, unternehmen, unternehmensname, arbeitgeber, societe, entreprise, raison sociale, organizacao, companhia, azienda, bedrijf")},
	{Company, mentioned, split("institution, affiliation, org, where do you work")},
	{Title, hint, split("role")},
	{Phone, named, split("phone, telephone, tel, mobile, cell, telefono, movil, celular, telefon, telefonnummer, handy, portable, telefone, telemovel")},
	{Message, named, split("message, comments, comment, how can we help, tell us about, tell us more, anything else, mensaje, comentarios, nachricht, anliegen, " +
		"commentaire, commentaires, mensagem, inquiry, enquiry")},
	{Message, hint, split("notes, note, notas, notizen, like us to cover, like to discuss, use case")},
	{FullName, named, split("name, nombre, nombres, nom, nome, naam")},
	{FullName, hint, split("attendee, participant, contact, guest, teilnehmer, asistente, participante")},
	{FirstName, hint, split("first")},
	{LastName, hint, split("last")},
	{Email, hint, split("username, nombre de usuario, nutzername, benutzername, nom d utilisateur, nome de usuario")},
}

var (
	// fillers change nothing about what a header holds.
	fillers = words("address addresses indirizzo e adresse direccion endereco your you the a of s is what please enter required optional name nombre nom nome " +
		"number numero no nr de del des der die du da do la le l d su tu votre ihr ihre dein deine seu sua contact contacto contato kontakt lead " +
		"customer user member person original display current associated primary main principal 1 mobile phone cell or field input electronico " +
		"company organization organisation empresa anzahl")
	// own marks the column of the attendee, or of their work, where there are several.
	own = words("attendee participant guest registrant invitee delegate visitor asistente participante teilnehmer teilnehmers work business corporate " +
		"professional professionnel professionnelle profesional profissional trabajo trabalho laboral corporativo comercial geschaftlich geschaftliche")
	// second marks a fallback, such as a private address.
	second = words("personal private privat home secondary alternate alternative other additional registration 2 3 personnel pessoal confirm")
	// foreign marks someone else's details, or something else about the field.
	foreign = words("buyer purchaser order billing invoice scanned scanner by cc bcc assistant owner host organizer organiser staff rep manager " +
		"referrer emergency colleague comprador kaufer acheteur event webinar meeting session ticket file campaign form id upn status type verified " +
		"opt consent agree subscribe receive updates newsletter domain date time count linkedin hear dietary")
	asking = words("what which where who how please tell enter cual que como donde wie was welche welcher wo quel quelle qual onde")

	camel = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

func split(list string) []string { return strings.Split(list, ", ") }

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func headerWords(header string) []string {
	return lead.Words(strings.ReplaceAll(camel.ReplaceAllString(header, "$1 $2"), "#", " number "))
}

// recognise returns the field that a header names and how well, or rank 0.
func recognise(header string) (Field, int) {
	const longest = 120
	all := headerWords(header)
	if len(all) == 0 || len(header) > longest || strings.Contains(header, "@") {
		return "", 0
	}
	text := " " + strings.Join(all, " ") + " "
	question := strings.Contains(header, "?") || asking[all[0]]
	for _, term := range terms {
		rank := 0
		for _, phrase := range term.phrases {
			if before, after, ok := strings.Cut(text, " "+phrase+" "); ok {
				rank = max(rank, judge(term.rank, strings.Fields(before+" "+after), question))
			}
		}
		if rank > 0 {
			return term.field, rank
		}
	}
	return "", 0
}

// judge ranks a header by the words that stand around the field's name.
func judge(rank int, rest []string, question bool) int {
	has := func(set map[string]bool) bool {
		return slices.ContainsFunc(rest, func(w string) bool { return set[w] })
	}
	strange := slices.ContainsFunc(rest, func(w string) bool { return !fillers[w] && !own[w] && !second[w] })
	switch {
	case has(foreign), strange && !question, rank == hint && !question && slices.Contains(rest, "number"):
		return 0
	case strange, has(second):
		return min(rank, mentioned)
	case has(own) && rank == named:
		return preferred
	}
	return rank
}

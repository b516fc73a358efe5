package intake

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/leadline/leadline/lead"
)

type sample struct {
	name string
	kind Kind
	body string
	// want is laid over Nora Quill of Brindlewick.
	want lead.Lead
}

func (s sample) post() Post {
	if strings.HasPrefix(s.body, "--x") {
		return signedPost("", s.body, "Content-Type", "multipart/form-data; boundary=x")
	}
	return signedPost("", s.body)
}

func parts(namesAndValues ...string) (body string) {
	for i := 0; i < len(namesAndValues); i += 2 {
		body += fmt.Sprintf("--x\r\nContent-Disposition: form-data; name=%s\r\n\r\n%s\r\n", namesAndValues[i], namesAndValues[i+1])
	}
	return body + "--x--\r\n"
}

type extra = map[string]string

var samples = []sample{
	{"plain", JSON, `{"email":" Nora@Brindlewick.example","first_name":"Nora","last_name":"Quill","company":"Brindlewick","title":"COO",
		"message":"40 seats\nby May","website":null,"order":12345678901234567890,"opt out":"yes"}`,
		lead.Lead{Title: "COO", Message: "40 seats\nby May", Extra: extra{"order": "12345678901234567890", "opt out": "yes"}}},
	{"nested", JSON, "\ufeff" + `{"owner":{"email":"dana@ours.example"},"data":{"workEmail":"nora@brindlewick.example","name":{"first":"Nora","last":"Quill"},
		"company":{"name":"Brindlewick"},"needs":["vans","maps"]}}`,
		lead.Lead{Extra: extra{"owner email": "dana@ours.example", "needs": "vans, maps"}}},
	{"urlencoded", HTML, "your-name=Nora+Quill&fields%5Bemail%5D=nora%2Bdemo%40brindlewick.example&company=Brindlewick&needs[]=vans&needs[]=maps" +
		"&password=hunter2&g-recaptcha-response=03AF&_gotcha=",
		lead.Lead{Email: "nora+demo@brindlewick.example", Extra: extra{"needs": "vans, maps"}}},
	{"multipart", HTML, parts("name", "Nora Quill", "field_2", "nora@brindlewick.example", "Firma", "Brindlewick", "deck; filename=a.pdf", "%PDF"), lead.Lead{}},
	{"from a script", HTML, `{"name":"Nora Quill","email":"nora@brindlewick.example","company":"Brindlewick"}`, lead.Lead{}},
	{"answers out of order", "typeform", `{"event_type":"form_response","form_response":{"token":"k2v9x","hidden":{"utm_source":"ads"},
		"definition":{"fields":[{"id":"f0","title":"Job title"},{"id":"f1","title":"Where can we reach you?"},{"id":"f2","title":"{{field:name}}, what is your *company*?"},
			{"id":"f3","title":"Hello! And you are?"},{"id":"f4","title":"Needs"},{"id":"f5","title":"A colleague to copy in?"},{"id":"f6","title":"Company size"}]},
		"answers":[{"type":"text","text":"Brindlewick","field":{"id":"f2","ref":"9c1e"}},{"type":"email","email":"ed@brindlewick.example","field":{"id":"f5"}},
			{"type":"email","email":"nora@brindlewick.example","field":{"id":"f1"}},{"type":"text","text":"Nora Quill","field":{"id":"f3","ref":"name"}},
			{"type":"choices","choices":{"ids":["a"],"labels":["Vans"],"other":"Boats"},"field":{"id":"f4"}},
			{"type":"choice","choice":{"id":"b","label":"51-200"},"field":{"id":"f6"}}]}}`,
		lead.Lead{CompanySize: "51-200", Extra: extra{"utm_source": "ads", "Needs": "Vans, Boats", "A colleague to copy in?": "ed@brindlewick.example"}}},
	{"choices and nulls", "tally", `{"eventType":"FORM_RESPONSE","data":{"submissionId":"wQ4x","fields":[
		{"key":"question_a1","label":null,"type":"INPUT_EMAIL","value":"nora@brindlewick.example"},{"label":"Your name","value":"Nora Quill"},
		{"label":"Company","value":"Brindlewick"},{"label":"Job title","value":null},
		{"label":"How many employees?","value":["o2"],"options":[{"id":"o1","text":"1-50"},{"id":"o2","text":"51-200"}]}]}}`,
		lead.Lead{CompanySize: "51-200"}},
	{"the form's name is not the lead's", "webflow", `{"triggerType":"form_submission","payload":{"id":"66f0a1","name":"Demo request",
		"data":{"First Name":"Nora","Last Name":"Quill","email":"nora@brindlewick.example","Company":"Brindlewick","Phone":12025550104}}}`,
		lead.Lead{Phone: "12025550104"}},
	{"booking", "calendly", `{"event":"invitee.created","payload":{"scheduled_event":{"name":"Demo","event_memberships":[{"user_email":"dana@ours.example"}]},
		"uri":"https://calendly.example/I1","old_invitee":null,"email":"nora@brindlewick.example","name":"Nora Quill","first_name":null,"last_name":null,
		"questions_and_answers":[{"question":"Company","answer":"Brindlewick"},
			{"question":"Please share anything that will help prepare for our meeting.","answer":"40 seats"}]}}`,
		lead.Lead{Message: "40 seats", Extra: extra{"Meeting": "Demo"}}},
	{"routing form", "calendly", `{"event":"routing_form_submission.created","payload":{"uri":"https://calendly.example/R1","questions_and_answers":[
		{"question":"Name","answer":"Nora Quill"},{"question":"Email","answer":"nora@brindlewick.example"},{"question":"Company","answer":"Brindlewick"}]}}`, lead.Lead{}},
	{"booking", "calcom", `{"triggerEvent":"BOOKING_CREATED","payload":{"uid":"t8Lm2","title":"Demo","organizer":{"email":"dana@ours.example"},
		"attendees":[{"email":"nora@brindlewick.example","name":"Nora Quill","firstName":"","lastName":""},{"email":"ed@brindlewick.example"}],
		"responses":{"name":{"label":"your_name","value":"Nora Quill"},"guests":{"value":["ed@brindlewick.example"]},"rescheduleReason":{"label":"reason_for_reschedule"},
			"title":{"label":"what_is_this_meeting_about","value":"Pricing"},"attendeePhoneNumber":{"label":"phone_number","value":"+12025550104"},
			"company":{"label":"Company","value":"Brindlewick"},"notes":{"label":"additional_notes","value":"40 seats"}}}}`,
		lead.Lead{Message: "40 seats", Phone: "+12025550104", Extra: extra{"Meeting": "Demo", "what is this meeting about": "Pricing"}}},
	{"routing form", "calcom", `{"triggerEvent":"FORM_SUBMITTED","payload":{"responses":{"name":{"value":"Nora Quill"},
		"email":{"value":"nora@brindlewick.example"},"Company":{"value":"Brindlewick"}}}}`, lead.Lead{}},
	{"parts", "jotform", parts("submissionID", "5912345678901234567", "rawRequest", `{"slug":"submit/1","q3_name":{"first":"Nora","last":"Quill"},
		"q4_email4":"nora@brindlewick.example","q5_companyName":"Brindlewick","q6_phoneNumber":{"area":"202","phone":"5550104"}}`),
		lead.Lead{Phone: "202 5550104"}},
	{"whole contact", "hubspot", `{"vid":90114,"properties":{"email":{"value":"nora@brindlewick.example","versions":[{"value":"old@brindlewick.example"}]},
		"firstname":{"value":"Nora"},"lastname":{"value":"Quill"},"company":{"value":"Brindlewick"},"jobtitle":{"value":"COO"},
		"hs_email_domain":{"value":"brindlewick.example"},"leadline_score":{"value":"80"},"fleet":{"value":"12"}}}`,
		lead.Lead{Title: "COO", Extra: extra{"fleet": "12"}}},
	{"chosen keys", "hubspot", `{"email":"nora@brindlewick.example","firstname":"Nora","lastname":"Quill","company":"Brindlewick"}`, lead.Lead{}},
	{"data", "standard", `{"type":"lead.created","data":{"email":"nora@brindlewick.example","name":"Nora Quill","company":"Brindlewick"}}`, lead.Lead{}},
}

func TestEachSenderGivesItsLead(t *testing.T) {
	for _, s := range samples {
		got := (&Form{Kind: s.kind, Honeypot: "_gotcha"}).Read(s.post())
		want := s.want.Fill(lead.Lead{FirstName: "Nora", LastName: "Quill", Company: "Brindlewick"})
		want.Email = cmp.Or(want.Email, "nora@brindlewick.example")
		if len(got.Lead.Extra) == 0 {
			got.Lead.Extra = nil
		}
		if !reflect.DeepEqual(got.Lead, want) {
			t.Errorf("%s, %s: %s\n got %+v\nwant %+v", s.kind, s.name, got.Reason, got.Lead, want)
		}
	}
}

func TestOtherEventsAreIgnored(t *testing.T) {
	for _, s := range []sample{
		{kind: "typeform", body: `{"event_type":"form_response_partial"}`},
		{kind: "webflow", body: `{"triggerType":"site_publish"}`},
		{kind: "calendly", body: `{"event":"invitee.canceled","payload":{"email":"nora@brindlewick.example"}}`},
		{kind: "calendly", body: `{"event":"invitee.created","payload":{"email":"nora@brindlewick.example","old_invitee":"https://calendly.example/I1"}}`},
		{kind: "calcom", body: `{"triggerEvent":"PING","payload":{"attendees":[{"email":"jdoe@example.com"}]}}`},
		{kind: "calcom", body: `{"triggerEvent":"BOOKING_RESCHEDULED","payload":{"attendees":[{"email":"nora@brindlewick.example"}]}}`},
	} {
		if got := (&Form{Kind: s.kind}).Read(s.post()); !got.Ignored {
			t.Errorf("%s gave %+v", s.body, got)
		}
	}
}

func TestWhatGivesNoLeadIsKeptWithAReason(t *testing.T) {
	for _, c := range []struct {
		kind               Kind
		body, reason, text string
	}{
		{JSON, `{"email":"nora@","message":"Call me"}`, `"nora@" is not an email address`, "message: Call me"},
		{JSON, `{"name":"Nora","referrer email":"dana@ours.example"}`, "no email address", "name: Nora"},
		{JSON, `{"email":"nora@brindlewick.example"`, "not a JSON object", "nora@brindlewick.example"},
		{JSON, `[{"email":"nora@brindlewick.example"}]`, "not a JSON object", "nora@brindlewick.example"},
		{JSON, "{" + strings.Repeat(`"a":1,`, maxAnswers) + `"email":"nora@brindlewick.example"}`, "more than 300", "nora@brindlewick.example"},
		{"typeform", `{"email":"nora@brindlewick.example"}`, "check the form's kind", "nora@brindlewick.example"},
		{"calendly", `{"payload":{"email":"nora@brindlewick.example"},"seats":40}`, "check the form's kind", `"seats":40`},
		{"jotform", "email=nora", "rawRequest", "email=nora"},
		{HTML, "email=nora%40brindlewick.example&_gotcha=cheap+pills", "robots", "nora@brindlewick.example"},
	} {
		got := (&Form{Kind: c.kind, Honeypot: "_gotcha"}).Read(signedPost("", c.body))
		if !strings.Contains(got.Reason, c.reason) || !strings.Contains(got.Text, c.text) {
			t.Errorf("%.60s gave %+v", c.body, got)
		}
	}
}

func TestFieldsNameAQuestion(t *testing.T) {
	form := &Form{Kind: JSON, Fields: Overrides{Company: "who pays you?", Title: "Skipped"}}
	got := form.Read(signedPost("", `{"email":"a@alder.example","Who pays you?":"Alder","company":"Ours","title":"Ms"}`)).Lead
	if got.Company != "Alder" || got.Title != "" || got.Extra["company"] != "Ours" {
		t.Errorf("got %+v", got)
	}
}

func TestWhichPostsAreOneSubmission(t *testing.T) {
	const contact = `{"vid":1,"properties":{"email":{"value":"a@alder.example"},%s}}`
	for _, c := range []struct {
		name          string
		kind          Kind
		first, second string
		later         time.Duration
		same          bool
	}{
		{"a retry days later", JSON, `{"submission_id":1,"email":"a@alder.example","try":1}`, `{"submission_id":1,"email":"a@alder.example","try":2}`, 96 * time.Hour, true},
		{"a new id", JSON, `{"submission_id":1,"email":"a@alder.example"}`, `{"submission_id":2,"email":"a@alder.example"}`, 0, false},
		{"one id for two people", JSON, `{"submission_id":1,"email":"a@alder.example"}`, `{"submission_id":1,"email":"b@alder.example"}`, 0, false},
		{"a double click", HTML, "email=a@alder.example&csrf=1", "email=a@alder.example&csrf=2", time.Second, true},
		{"new words", HTML, "email=a@alder.example&message=1", "email=a@alder.example&message=2", 0, false},
		{"the same words next week", HTML, "email=a@alder.example", "email=a@alder.example", 168 * time.Hour, false},
		{"our own write", "hubspot", fmt.Sprintf(contact, `"industry":{}`), fmt.Sprintf(contact, `"industry":{"value":"Farming"}`), 48 * time.Hour, true},
		{"a new conversion", "hubspot", fmt.Sprintf(contact, `"recent_conversion_date":{"value":"1"}`), fmt.Sprintf(contact, `"recent_conversion_date":{"value":"2"}`), 0, false},
	} {
		form, second := &Form{Kind: c.kind}, signedPost("", c.second)
		second.At = second.At.Add(c.later)
		if a, b := form.Read(signedPost("", c.first)), form.Read(second); (a.ID == b.ID) != c.same || a.Reason != "" {
			t.Errorf("%s: %+v and %+v", c.name, a, b)
		}
	}
}

func FuzzForm(f *testing.F) {
	for _, s := range samples {
		f.Add(s.body)
	}
	f.Add("email=a@alder.example&message=%00%ff")
	f.Add(`{"a":` + strings.Repeat("[", 5000) + strings.Repeat("]", 5000) + "}")
	remembering := map[Kind]*Form{}
	for _, kind := range Kinds() {
		remembering[kind] = &Form{Kind: kind}
	}
	f.Fuzz(func(t *testing.T, body string) {
		for kind, form := range remembering {
			post := sample{body: body}.post()
			e := form.Read(post)
			if fresh := (&Form{Kind: kind}).Read(post); !reflect.DeepEqual(e, fresh) {
				t.Fatalf("%s: earlier posts changed the reading: %+v, not %+v", kind, e, fresh)
			}
			if _, err := lead.ParseEmail(e.Lead.Email); !e.Ignored && (err == nil) == (e.Reason != "") {
				t.Fatalf("%s: want either a lead or a reason: %+v", kind, e)
			}
			if stored := fmt.Sprint(e.Lead, e.Reason, e.Text); !utf8.ValidString(stored) || strings.Contains(stored, "\x00") {
				t.Fatalf("%s: not text: %q", kind, stored)
			}
		}
	})
}

func BenchmarkForm(b *testing.B) {
	for _, s := range samples {
		form, post := &Form{Kind: s.kind}, s.post()
		b.Run(string(s.kind)+" "+s.name, func(b *testing.B) {
			for b.Loop() {
				form.Read(post)
			}
		})
	}
}

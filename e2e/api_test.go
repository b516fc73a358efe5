package e2e

import (
	"mime/multipart"
	"strings"
	"testing"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

// postFile uploads a file with further fields, given as name and value in turn.
func (s *site) postFile(status int, base, content string, fields ...string) string {
	s.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("file", "spring fair.csv")
	_, _ = file.Write([]byte(content))
	for i := 0; i < len(fields); i += 2 {
		_ = form.WriteField(fields[i], fields[i+1])
	}
	_ = form.Close()
	return s.wantHTTP(status, "POST", base+"/api/v1/batches", apiToken, body.String(), "Content-Type", form.FormDataContentType(), "Idempotency-Key", "k")
}

func (s *site) finishedBatch(base, id string) (r service.Report) {
	s.t.Helper()
	eventually(s.t, "batch "+id, func() bool {
		r = decode[service.Report](s.t, s.wantHTTP(200, "GET", base+"/api/v1/batches/"+id, apiToken, ""))
		return r.Waiting == 0
	})
	return r
}

func TestAPIEnrichReturnsTheRecordAndDeliversNothing(t *testing.T) {
	s := newSite(t, toHubSpot)
	s.apollo.Set("alder.example", alder(40, "farming", "Spain"))
	_, base := s.serve()

	hold := make(chan struct{})
	s.apollo.Misbehave(fake.Faults{Hold: hold})
	early := s.request("POST", base+"/api/v1/enrich?wait=0", apiToken, `{"email":"bo@alder.example"}`)
	equal(t, "status while Apollo is silent", early.status, 202)
	contains(t, s.wantHTTP(200, "GET", base+early.header.Get("Location"), apiToken, ""), `"status":"waiting"`)
	close(hold)

	record := decode[lead.Record](t, s.wantHTTP(200, "POST", base+"/api/v1/enrich?wait=300", apiToken,
		`{"email":"ann@alder.example","source":"chat","extra":{"seats":"40"}}`))
	equal(t, "employees", record.Company.Employees, 40)
	equal(t, "source", record.Lead.Source, "chat")
	equal(t, "other answer", record.Lead.Extra["seats"], "40")
	s.settled(base, "ann@alder.example")
	equal(t, "contacts", s.hubspot.Count("contacts"), 0)

	s.apollo.Script(fake.Reply{Status: 422, Body: fake.Object{"error": "invalid domain"}})
	contains(t, s.wantHTTP(502, "POST", base+"/api/v1/enrich?wait=300", apiToken, `{"email":"cy@cedar.example"}`), "invalid domain")
}

func TestAPIIdempotencyKey(t *testing.T) {
	s := newSite(t, "")
	_, base := s.serve()
	for _, step := range [][2]string{{"k1", "accepted"}, {"k1", "duplicate"}, {"k2", "accepted"}, {"", "accepted"}, {"", "accepted"}} {
		contains(t, s.wantHTTP(200, "POST", base+"/api/v1/leads", apiToken, `{"email":"ann@alder.example"}`, "Idempotency-Key", step[0]), step[1])
	}
	equal(t, "touches", len(s.settled(base, "ann@alder.example").Touches), 4)
}

func TestAPIBatches(t *testing.T) {
	s := newSite(t, toHubSpot)
	_, base := s.serve()
	const file = "Email,E-Mail,Booth\nann@alder.example,a@own.example,=2+2\nbo@birch.example,,7\nANN@alder.example,,\nnobody,,9\n"
	contains(t, s.postFile(422, base, file), "send the field column", "E-Mail")
	contains(t, s.postFile(201, base, file, "column", "email=Email"), `"batch":1,`, `"source":"spring fair"`)
	r := s.finishedBatch(base, "1")
	equal(t, "enriched, duplicates, rejected", [3]int{r.Enriched, r.Duplicates, r.Rejected}, [3]int{2, 1, 1})
	equal(t, "contacts", s.hubspot.Count("contacts"), 2)

	exported, _ := s.run(0, "export", "--batch", "1")
	equal(t, "download", s.wantHTTP(200, "GET", base+"/api/v1/batches/1/results", apiToken, ""), exported)
	contains(t, exported, "ann@alder.example", "'=2+2")
	contains(t, s.wantHTTP(200, "GET", base+"/api/v1/batches/1/rejects", apiToken, ""), "5,", "nobody")

	contains(t, s.postFile(200, base, file, "column", "email=Email"), `"batch":1,`)
	contains(t, s.postFile(201, base, "email\ncy@cedar.example\n", "source", "Webinar"), `"batch":2,`, `"source":"Webinar"`)
}

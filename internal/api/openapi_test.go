package api

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/leadline/leadline/internal/fake"
	"github.com/leadline/leadline/internal/service"
	"github.com/leadline/leadline/lead"
)

// operations returns the OpenAPI file's operations by the pattern that would serve each.
func operations(t *testing.T) map[string]*routers.Route {
	spec, err := openapi3.NewLoader().LoadFromData(openAPI)
	must(t, err)
	must(t, spec.Validate(t.Context()))
	all := map[string]*routers.Route{}
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			all[method+" "+path] = &routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: operation}
		}
	}
	return all
}

func TestOpenAPIListsTheRoutesAndWhichNeedTheToken(t *testing.T) {
	api, handler := newAPI(t, "providers: []")
	documented := operations(t)
	var served []string
	for _, r := range api.routes(nil) {
		served = append(served, r.pattern)
	}
	if slices.Sort(served); !slices.Equal(served, slices.Sorted(maps.Keys(documented))) {
		t.Fatalf("served %q\ndocumented %q", served, slices.Sorted(maps.Keys(documented)))
	}
	for pattern, route := range documented {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(route.Method, strings.NewReplacer("{", "", "}", "").Replace(route.Path), nil))
		if open := route.Operation.Security != nil; open == (w.Code == http.StatusUnauthorized) {
			t.Errorf("%s without the token: status %d", pattern, w.Code)
		}
	}
}

func TestOpenAPINamesEveryProperty(t *testing.T) {
	schemas := operations(t)["GET /healthz"].Spec.Components.Schemas
	for name, value := range map[string]any{
		"Lead": lead.Lead{}, "Record": lead.Record{}, "Company": lead.Company{}, "Score": lead.Score{},
		"Batch": service.BatchStatus{}, "Report": service.Report{}, "Receipt": receipt{},
	} {
		var sent []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				sent = append(sent, key)
			}
		}
		documented := slices.Sorted(maps.Keys(schemas[name].Value.Properties))
		if slices.Sort(sent); !slices.Equal(sent, documented) {
			t.Errorf("%s has %q, but openapi.yaml has %q", name, sent, documented)
		}
	}
}

func TestAnswersFollowOpenAPI(t *testing.T) {
	apollo, linkup := fake.NewApollo(), fake.NewVendor()
	defer apollo.Close()
	defer linkup.Close()
	fake.Handle(linkup, "POST /", func(*http.Request, fake.Object) fake.Reply {
		return fake.Reply{Body: fake.Object{"answer": "Vans.", "results": []fake.Object{{"type": "text", "name": "Alder", "url": "https://alder.example", "content": "Vans."}}}}
	})
	api, handler := newAPI(t, `
providers: [apollo]
budget: {daily_credits: 100}
lookups: {web: {kind: linkup}}
forms:
  demo: {kind: json, secret_env: SECRET}
  site: {kind: html, origins: [https://www.example.com], redirect: https://www.example.com/thanks, per_minute: 1}`,
		"APOLLO_BASE_URL="+apollo.URL, "APOLLO_API_KEY="+fake.Key, "LINKUP_BASE_URL="+linkup.URL, "LINKUP_API_KEY="+fake.Key)
	documented, tried := operations(t), map[string]bool{}

	call := func(status int, request, contentType, body string) {
		t.Helper()
		method, target, _ := strings.Cut(request, " ")
		r, w := httptest.NewRequest(method, target, strings.NewReader(body)), httptest.NewRecorder()
		r.Header = http.Header{
			"Authorization": {"Bearer " + secret}, "Origin": {"https://www.example.com"}, "Idempotency-Key": {"k"},
			"Content-Type": {cmp.Or(contentType, "application/json")},
		}
		if handler.ServeHTTP(w, r); w.Code != status {
			t.Fatalf("%s: status %d, want %d: %s", request, w.Code, status, w.Body)
		}
		tried[r.Pattern] = true
		answer := &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: r, Route: documented[r.Pattern]},
			Status:                 w.Code, Header: w.Header(), Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}
		if err := openapi3filter.ValidateResponse(t.Context(), answer.SetBodyBytes(w.Body.Bytes())); err != nil {
			t.Errorf("%s: %v", request, err)
		}
	}
	const (
		ann        = `{"email":"ann@alder.example","title":"COO","seats":40}`
		urlencoded = "application/x-www-form-urlencoded"
		multipart  = "multipart/form-data; boundary=x"
	)
	file := func(content string) string {
		return "--x\r\nContent-Disposition: form-data; name=file; filename=fair.csv\r\n\r\n" + content + "\r\n--x--\r\n"
	}

	call(200, "GET /api/v1/batches", "", "")
	call(201, "POST /api/v1/batches", multipart, file("email\nbo@birch.example\nnobody"))
	call(202, "POST /api/v1/enrich?wait=0", "", ann)
	call(200, "GET /api/v1/leads/ann@alder.example", "", "")

	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- api.service.Work(ctx) }()
	defer func() { stop(); must(t, <-stopped) }()

	call(200, "POST /api/v1/enrich?wait=300", "", ann)
	call(200, "POST /api/v1/enrich?wait=300", "", `{"email":"ann@gmail.com"}`)
	call(400, "POST /api/v1/enrich?wait=soon", "", ann)
	call(200, "POST /api/v1/leads", "", ann)
	call(422, "POST /api/v1/leads", "", `{"email":"ann"}`)
	call(413, "POST /api/v1/leads", "", strings.Repeat(" ", 1<<20+1))
	call(200, "GET /api/v1/leads/ann@alder.example", "", "")
	call(404, "GET /api/v1/leads/nobody@alder.example", "", "")
	call(200, "POST /api/v1/batches", multipart, file("email\nbo@birch.example\nnobody"))
	call(422, "POST /api/v1/batches", multipart, file("name\nBo"))
	call(400, "POST /api/v1/batches", "text/csv", "email\nbo@birch.example")
	call(200, "GET /api/v1/batches?before=3", "", "")
	call(200, "GET /api/v1/batches/2", "", "")
	call(404, "GET /api/v1/batches/0", "", "")
	for _, format := range []string{"csv", "xlsx", "jsonl"} {
		call(200, "GET /api/v1/batches/1/results?format="+format, "", "")
	}
	call(400, "GET /api/v1/batches/1/results?format=pdf", "", "")
	call(200, "GET /api/v1/batches/1/rejects", "", "")
	call(404, "GET /api/v1/batches/one/rejects", "", "")
	call(200, "GET /api/v1/lookups", "", "")
	call(200, "POST /api/v1/lookups/web", "", `{"questions":["What does Alder sell?"]}`)
	call(400, "POST /api/v1/lookups/web", "", `{"questions":"Why?"}`)
	call(422, "POST /api/v1/lookups/web", "", `{"questions":[]}`)
	call(404, "POST /api/v1/lookups/other", "", `{"questions":["Why?"]}`)
	call(200, "POST /hooks/demo", "", ann)
	call(200, "POST /hooks/demo", "", "not JSON")
	call(404, "POST /hooks/other", "", ann)
	call(204, "OPTIONS /hooks/site", "", "")
	call(403, "OPTIONS /hooks/demo", "", "")
	call(303, "POST /hooks/site", urlencoded, "email=cy%40cedar.example")
	for _, path := range []string{"/healthz", "/readyz", "/metrics", "/api/v1/openapi.yaml"} {
		call(200, "GET "+path, "", "")
	}
	for pattern := range documented {
		if !tried[pattern] {
			t.Errorf("no answer of %s was checked", pattern)
		}
	}
}

package intake

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Each reader settles the event's type first and then takes only known paths,
// because the first address in a body is often the host's.

// fromJSON makes a reader of JSON objects into a reader of posts.
func fromJSON(read func(Post, gjson.Result) (filled, error)) func(Post) (filled, error) {
	return func(p Post) (filled, error) {
		body, err := parseObject(p.Body)
		if err != nil {
			return filled{}, err
		}
		return read(p, body)
	}
}

func parseObject(data []byte) (gjson.Result, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if object := gjson.ParseBytes(data); json.Valid(data) && object.IsObject() {
		return object, nil
	}
	return gjson.Result{}, errors.New("the body is not a JSON object")
}

// accept ignores events of other types. A body with no type at all is from another sender, and is kept.
func accept(body gjson.Result, key string, types ...string) error {
	switch got := body.Get(key).String(); {
	case got == "":
		return fmt.Errorf("the body has no %q; check the form's kind", key)
	case !slices.Contains(types, got):
		return errIgnored
	}
	return nil
}

func readPlain(p Post, body gjson.Result) (f filled, _ error) {
	f.id = cmp.Or(p.Header.Get("Idempotency-Key"), either(body, "submission_id", "submissionId").String())
	f.addObject("", body, 0)
	return f, nil
}

func readStandard(p Post, body gjson.Result) (f filled, _ error) {
	if data := body.Get("data"); data.IsObject() {
		body = data
	}
	f.id = p.Header.Get("Webhook-Id")
	f.addObject("", body, 0)
	return f, nil
}

// recalled is where Typeform puts an earlier answer into a question.
var recalled = regexp.MustCompile(`\{\{[^}]*\}\}`)

func readTypeform(_ Post, body gjson.Result) (f filled, _ error) {
	response := body.Get("form_response")
	f.id = response.Get("token").String()
	titles := map[string]string{}
	for _, field := range response.Get("definition.fields").Array() {
		titles[field.Get("id").String()] = recalled.ReplaceAllString(field.Get("title").String(), "")
	}
	for _, a := range response.Get("answers").Array() {
		kind, ref := a.Get("type").String(), a.Get("field.ref").String()
		value := a.Get(gjson.Escape(kind))
		if kind == "choice" || kind == "choices" {
			value = value.Get("[label,labels,other]")
		}
		f.addValue(cmp.Or(titles[a.Get("field.id").String()], ref), cmp.Or(typed(kind), ref), value)
	}
	f.addObject("", response.Get("hidden"), 0)
	return f, accept(body, "event_type", "form_response")
}

// typed names the field that a type of question holds, if it says.
func typed(kind string) string {
	if kind == "phone_number" || kind == "INPUT_PHONE_NUMBER" {
		return string(Phone)
	}
	return ""
}

func readTally(_ Post, body gjson.Result) (f filled, _ error) {
	f.id = either(body, "data.submissionId", "data.responseId").String()
	for _, field := range body.Get("data.fields").Array() {
		question, value := either(field, "label", "key").String(), field.Get("value")
		options := field.Get("options")
		if !options.IsArray() {
			f.addValue(question, typed(field.Get("type").String()), value)
			continue
		}
		texts := map[string]string{}
		for _, option := range options.Array() {
			texts[option.Get("id").String()] = option.Get("text").String()
		}
		var chosen []string
		for _, id := range value.Array() {
			chosen = append(chosen, cmp.Or(texts[id.String()], id.String()))
			delete(texts, id.String()) // or a short body could repeat a long text without end
		}
		f.add(question, "", strings.Join(chosen, ", "))
	}
	return f, accept(body, "eventType", "FORM_RESPONSE")
}

func readWebflow(_ Post, body gjson.Result) (f filled, _ error) {
	f.id = body.Get("payload.id").String()
	f.addObject("", body.Get("payload.data"), 0)
	return f, accept(body, "triggerType", "form_submission")
}

func readCalendly(_ Post, body gjson.Result) (f filled, _ error) {
	invitee := body.Get("payload")
	if invitee.Get("old_invitee").Type != gjson.Null {
		return f, errIgnored // a booking that was moved
	}
	f.id = invitee.Get("uri").String()
	f.addPerson(invitee, "first_name", "last_name")
	for _, qa := range invitee.Get("questions_and_answers").Array() {
		question, alias := qa.Get("question").String(), ""
		if strings.HasPrefix(question, "Please share anything") { // the question that every new event type has
			alias = string(Message)
		}
		f.addValue(question, alias, qa.Get("answer"))
	}
	f.addBooking(invitee.Get("scheduled_event.name"), invitee.Get("scheduled_event.start_time"))
	f.addObject("", invitee.Get("tracking"), 0)
	return f, accept(body, "event", "invitee.created", "routing_form_submission.created")
}

func readCalCom(_ Post, body gjson.Result) (f filled, _ error) {
	booking := body.Get("payload")
	f.id = either(booking, "uid", "responseId").String()
	attendee := booking.Get("attendees.0")
	f.addPerson(attendee, "firstName", "lastName")
	booking.Get("responses").ForEach(func(key, response gjson.Result) bool {
		name := key.String()
		if attendee.Exists() && (name == "email" || name == "name" || name == "guests" || name == "location") {
			return true
		}
		// Cal.com's own questions have a translation key for a label.
		question := cmp.Or(strings.ReplaceAll(response.Get("label").String(), "_", " "), name)
		if response.IsObject() {
			response = response.Get("value")
		}
		f.addValue(question, name, response)
		return true
	})
	f.addBooking(booking.Get("title"), booking.Get("startTime"))
	return f, accept(body, "triggerEvent", "BOOKING_CREATED", "BOOKING_REQUESTED", "FORM_SUBMITTED")
}

// addPerson adds who made a booking. A routing form has no such person, only answers.
func (all *answers) addPerson(person gjson.Result, firstKey, lastKey string) {
	if email := person.Get("email").String(); email != "" {
		all.add("Invitee email", "", email)
		all.add("Full name", "", person.Get("name").String())
		all.add("First name", "", person.Get(firstKey).String())
		all.add("Last name", "", person.Get(lastKey).String())
	}
}

func (all *answers) addBooking(name, start gjson.Result) {
	if name.Exists() {
		all.add("Meeting", "", name.String())
		all.add("Meeting time", "", start.String())
	}
}

func readHubSpot(_ Post, body gjson.Result) (f filled, _ error) {
	properties := body.Get("properties")
	if !properties.IsObject() {
		f.addObject("", body, 0) // the keys that the workflow's author chose
		return f, nil
	}
	// A body names the contact and not the submission. The properties that writing
	// back changes stay out of the id, so a workflow that fires again makes no loop.
	said := sha256.New()
	for _, name := range split("email, firstname, lastname, company, jobtitle, message, recent_conversion_date") {
		fmt.Fprintf(said, "%q", either(properties, name+".value", name).String())
	}
	f.id = fmt.Sprintf("%s %x", either(body, "vid", "id").String(), said.Sum(nil))
	properties.ForEach(func(key, value gjson.Result) bool {
		if value.IsObject() {
			value = value.Get("value")
		}
		if name := key.String(); value.String() != "" && !strings.HasPrefix(name, "hs_") && !strings.HasPrefix(name, "leadline_") {
			f.addValue(name, "", value)
		}
		return true
	})
	return f, nil
}

// jotformKey is q, the question's number, and its name. Other keys are Jotform's own.
var jotformKey = regexp.MustCompile(`^q\d+_(.*?)\d*$`)

func readJotform(p Post) (f filled, err error) {
	values, err := formValues(p)
	if err != nil {
		return f, err
	}
	f.id = values.Get("submissionID")
	raw, err := parseObject([]byte(values.Get("rawRequest")))
	if err != nil {
		return f, errors.New(`the body has no "rawRequest" in JSON; check the form's kind`)
	}
	raw.ForEach(func(key, value gjson.Result) bool {
		if name := jotformKey.FindStringSubmatch(key.String()); name != nil {
			f.addValue(name[1], "", value)
		}
		return true
	})
	return f, nil
}

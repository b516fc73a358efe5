package console

import "net/http"

func (c *Console) overview(w http.ResponseWriter, r *http.Request) error {
	status, err := c.service.Status(r.Context())
	if err != nil {
		return err
	}
	return render(w, r, "overview", status)
}

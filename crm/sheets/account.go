package sheets

import (
	"crypto/rsa"
	"encoding/json"
	"errors"
	"net/url"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// Account is a Google service account.
type Account struct {
	email, keyID, tokenURL string
	key                    *rsa.PrivateKey
}

// ParseAccount reads a service account's key file. Its errors quote nothing from the file.
func ParseAccount(data []byte) (Account, error) {
	var file struct {
		Email    string `json:"client_email"`
		KeyID    string `json:"private_key_id"`
		Key      string `json:"private_key"`
		TokenURL string `json:"token_uri"`
	}
	if json.Unmarshal(data, &file) != nil || file.Email == "" || file.TokenURL == "" {
		return Account{}, errors.New("this is not a service account's key; download one as JSON from the Google Cloud console")
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM([]byte(file.Key))
	if err != nil {
		return Account{}, errors.New("its private_key is damaged; download a new key from the Google Cloud console")
	}
	return Account{email: file.Email, keyID: file.KeyID, tokenURL: file.TokenURL, key: key}, nil
}

// grant follows https://developers.google.com/identity/protocols/oauth2/service-account.
func (a Account) grant() (url.Values, error) {
	now := time.Now()
	token := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{
		"iss": a.email, "aud": a.tokenURL, "scope": "https://www.googleapis.com/auth/spreadsheets",
		"iat": now.Unix(), "exp": now.Add(time.Hour).Unix(),
	})
	token.Header["kid"] = a.keyID
	assertion, err := token.SignedString(a.key)
	return url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:jwt-bearer"}, "assertion": {assertion}}, err
}

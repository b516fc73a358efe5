package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/leadline/leadline/enrich"
)

// Embed returns a vector for each text, in order, from one call.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, enrich.Cost, error) {
	params := openai.EmbeddingNewParams{Model: c.settings.Name, Input: openai.EmbeddingNewParamsInputUnion{OfArrayOfStrings: texts}}
	if c.settings.Dimensions > 0 {
		params.Dimensions = openai.Int(int64(c.settings.Dimensions))
	}
	var reply struct {
		Data []struct {
			Index     int       `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
		Usage usage `json:"usage"`
	}
	if _, err := c.embeddings.New(ctx, params, option.WithResponseBodyInto(&reply)); err != nil {
		return nil, enrich.Cost{}, err
	}
	vectors := make([][]float32, len(texts))
	for _, d := range reply.Data {
		if d.Index >= 0 && d.Index < len(vectors) {
			vectors[d.Index] = d.Embedding
		}
	}
	if slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
		return nil, c.cost(reply.Usage), fmt.Errorf("%w: a text got no vector", enrich.ErrBadReply)
	}
	return vectors, c.cost(reply.Usage), nil
}

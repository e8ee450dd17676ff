package apiserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// A Refusal is the server's answer to a request that it does not grant.
type Refusal struct {
	Code    int
	Message string
	Details struct {
		Causes []struct{ Field, Reason string }
	}
}

func (r *Refusal) Error() string { return fmt.Sprintf("%d: %s", r.Code, r.Message) }

// Collection is the path of a kind's objects, in the default namespace if it has one.
func Collection(apiVersion, plural string, namespaced bool) string {
	path := "/api/" + apiVersion
	if strings.Contains(apiVersion, "/") {
		path = "/apis/" + apiVersion
	}
	if namespaced {
		path += "/namespaces/default"
	}
	return path + "/" + plural
}

// Get decodes the answer for a path, unless into is nil.
func (s *Server) Get(ctx context.Context, path string, into any) error {
	return s.send(ctx, http.MethodGet, path, nil, into)
}

// Create stores an object.
func (s *Server) Create(ctx context.Context, collection string, object any) error {
	return s.send(ctx, http.MethodPost, collection, object, nil)
}

// Try returns an object as the server would store it under strict field validation, or a *Refusal.
func (s *Server) Try(ctx context.Context, collection string, object any) (stored map[string]any, err error) {
	err = s.send(ctx, http.MethodPost, collection+"?dryRun=All&fieldValidation=Strict", object, &stored)
	return stored, err
}

func (s *Server) send(ctx context.Context, method, path string, body, into any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(encoded))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := &Refusal{Code: response.StatusCode}
		_ = json.NewDecoder(response.Body).Decode(refusal)
		return refusal
	}
	if into == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(into)
}

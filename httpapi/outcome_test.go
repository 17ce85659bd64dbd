package httpapi_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sluice/sluice/core/report"
	"github.com/sluice/sluice/httpapi"
)

func TestUnparsedTextIsNotEvaluatedInAnyOperation(t *testing.T) {
	const files = `"files": [{"name": "agent.conf", "text": "hello world", "role": "flume"}]`
	for operation, extraFields := range map[string]string{
		"check": "", "fix": "", "tune": "", "simulate": "", "diagnose": "", "picture": "", "upgrade": `, "to": {"flume": "1.11"}`,
	} {
		t.Run(operation, func(t *testing.T) {
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/"+operation, strings.NewReader("{"+files+extraFields+"}"))
			response := httptest.NewRecorder()
			httpapi.Handler().ServeHTTP(response, request)
			require.Equal(t, http.StatusOK, response.Code, response.Body.String())
			var r report.Report
			require.NoError(t, json.Unmarshal(response.Body.Bytes(), &r))
			assert.Equal(t, report.NotEvaluated, r.Outcome)
			require.Len(t, r.NotEvaluated, 1)
			assert.Equal(t, report.SkipNoSettings, r.NotEvaluated[0].Reason)
		})
	}
}

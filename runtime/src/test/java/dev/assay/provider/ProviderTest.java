package dev.assay.provider;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.Fault;
import dev.assay.provider.wire.Prompt;
import dev.assay.suite.Agent;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                           |                  |     | https://api.openai.com/v1/responses | max_output_tokens
                                           | CHAT_COMPLETIONS |     | https://api.openai.com/v1/chat/completions | max_completion_tokens
                                           |                  | END | https://api.openai.com/v1/chat/completions | max_completion_tokens
          https://eu.api.openai.com/v1/    |                  |     | https://eu.api.openai.com/v1/responses | max_output_tokens
          https://x.openai.azure.com       |                  |     | https://x.openai.azure.com/openai/v1/responses | max_output_tokens
          https://x.cognitiveservices.azure.com/openai/deployments/d/chat/completions?api-version=1 | | | https://x.cognitiveservices.azure.com/openai/v1/responses | max_output_tokens
          https://x.services.ai.azure.com/api/projects/p/openai/v1 | | | https://x.services.ai.azure.com/api/projects/p/openai/v1/responses | max_output_tokens
          https://x.services.ai.azure.com/models |            |     | https://x.services.ai.azure.com/models/chat/completions | max_tokens
          https://api.openai.com.example.org |                |     | https://api.openai.com.example.org/v1/chat/completions | max_tokens
          http://localhost:11434           |                  |     | http://localhost:11434/v1/chat/completions | max_tokens
          http://localhost:4000/v1         | RESPONSES        |     | http://localhost:4000/v1/responses | max_output_tokens
          """)
  void openAiAndAzureGetResponsesAndOtherServersChatCompletions(
      String given, Agent.OpenAiApi api, String stop, String url, String limitKey) {
    var sampling =
        new Agent.Sampling(null, null, 99, null, stop == null ? List.of() : List.of(stop));
    String root = Provider.OPENAI.baseUrl(given);
    var client =
        new ModelClient(
            Provider.OPENAI.formats(new Agent.Api("openai", given, null, sampling, api), root),
            root,
            null,
            "m",
            sampling);
    HttpSender.Request request =
        client.request(client.prompt(client.format(), Prompt.Frame.EMPTY, List.of()));
    assertThat(request.url()).isEqualTo(url);
    assertThat(request.body()).contains("\"" + limitKey + "\":99");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          400 | {"error":{"code":"tool_use_failed","failed_generation":"a daily report"}} | PROVIDER
          400 | {"error":{"message":"Output blocked by content filtering policy"}}        | PROVIDER
          429 | {"error":{"message":"It has exceeded its monthly spending cap."}}         | QUOTA
          400 | {"error":{"type":"budget_exceeded"}}                                      | QUOTA
          403 | <html>Blocked under our usage policy.</html>                              | LOGIN
          400 | [{"error":{"message":"Unknown name","status":"INVALID_ARGUMENT"}}]        | SETUP
          429 | {"choices":[{"message":{"content":"Daily"}}],"error":{"code":429}}        | PROVIDER
          """)
  void anErrorIsClassedByItsCauseAndNotByWordsThatItQuotes(int status, String body, Fault fault) {
    assertThat(ProviderErrors.fault(new HttpSender.Response(status, Map.of(), body)))
        .isEqualTo(fault);
  }
}

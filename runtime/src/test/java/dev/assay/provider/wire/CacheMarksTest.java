package dev.assay.provider.wire;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.provider.HttpSender;
import dev.assay.provider.ModelClient;
import dev.assay.provider.Provider;
import dev.assay.suite.Agent;
import dev.assay.testing.ModelServer;
import dev.assay.value.Words;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CacheMarksTest {
  /** With no address, the request is the one for the vendor's own, though it goes to loopback. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      nullValues = "-",
      textBlock =
          """
          # agent   | address      | API              | model           | system | once  | shared | marked | explicit
          anthropic | -            | -                | claude-opus-5-6 | 0      | true  | 6      | Shared | false
          anthropic | -            | -                | claude-opus-5-6 | 0      | true  | 0      | ''     | false
          openai    | -            | -                | gpt-6.2-sol     | 0      | true  | 6      | Shared | true
          openai    | -            | CHAT_COMPLETIONS | gpt-5.6-terra   | 0      | true  | 6      | Shared | true
          openai    | -            | -                | gpt-6-luna      | 0      | true  | 0      | ''     | true
          openai    | -            | -                | gpt-6-luna      | 0      | false | 6      | Shared | false
          openai    | -            | -                | gpt-6-luna      | 9000   | true  | 0      | ''     | false
          openai    | -            | -                | gpt-5.5         | 0      | true  | 6      | ''     | false
          openai    | -            | -                | gpt-4o          | 0      | true  | 6      | ''     | false
          openai    | http://x/v1  | RESPONSES        | gpt-6.2-sol     | 0      | true  | 6      | ''     | false
          openai    | http://x/v1  | -                | gpt-6.2-sol     | 0      | true  | 6      | ''     | false
          """)
  void onlyASharedStartIsMarkedAndOnlyForAServerThatTakesMarks(
      String kind,
      String address,
      Agent.OpenAiApi api,
      String model,
      int systemChars,
      boolean once,
      int shared,
      String marked,
      boolean explicit)
      throws IOException, InterruptedException {
    var sampling = new Agent.Sampling(null, null, null, null, List.of());
    Provider provider = Words.parse(Provider.class, kind).orElseThrow();
    List<WireFormat> formats =
        provider.formats(
            new Agent.Api(kind, address, null, sampling, api), provider.baseUrl(address));
    WireFormat format = formats.getFirst();
    List<JsonNode> messages = List.of(format.userMessage("Shared and own", List.of()));
    var frame = new Prompt.Frame("x".repeat(systemChars), List.of(), null, false, once, shared);

    try (var server = new ModelServer();
        var web = HttpClient.newHttpClient()) {
      var client = new ModelClient(formats, server.url() + "/v1", "k", model, sampling);
      Prompt prompt = client.prompt(format, frame, messages);
      HttpSender.Request request = client.request(prompt);
      var post = HttpRequest.newBuilder(URI.create(request.url()));
      request.headers().forEach(post::header);
      web.send(
          post.POST(HttpRequest.BodyPublishers.ofString(request.body())).build(),
          HttpResponse.BodyHandlers.discarding());

      JsonNode body = server.requests().getFirst().body();
      assertThat(
              Stream.of("cache_control", "prompt_cache_breakpoint")
                  .flatMap(key -> body.findParents(key).stream())
                  .map(part -> part.path("text").asText())
                  .collect(joining()))
          .isEqualTo(marked);
      assertThat(body.at("/prompt_cache_options/mode").asText())
          .isEqualTo(explicit ? "explicit" : "");
      JsonNode content = body.findValue("content");
      assertThat(content.asText() + String.join("", content.findValuesAsText("text")))
          .isEqualTo("Shared and own");
      assertThat(client.request(prompt.without(Prompt.Extra.CACHING)).body())
          .doesNotContain("cache");
    }
  }
}

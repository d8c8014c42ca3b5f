package dev.assay.load;

import dev.assay.suite.Agent;
import dev.assay.value.Suggestions;
import dev.assay.value.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the settings of an http agent. */
final class HttpAgentReader {

  private static final Pattern PLACE = Pattern.compile("\\{\\{ *(\\w+) *}}");
  private static final List<String> PLACES = List.of("input", "system", "attempt", "model");

  private HttpAgentReader() {}

  static Optional<Agent> read(Value value, List<String> inputs) {
    Optional<String> url =
        value
            .required(
                "url",
                "the http agent",
                "For example: agent: {type: http, url: 'http://localhost:8080/chat', body:"
                    + " {message: '{{input}}'}, answer: /reply}")
            .text();
    String body =
        value.get("body").present() ? body(value.get("body")) : "{\"input\":\"{{input}}\"}";
    if (PLACE.matcher(body).results().noneMatch(place -> place.group(1).equals("input"))) {
      value
          .get("body")
          .error(
              "the body has no {{input}}, so the task would never be sent",
              "For example: body: {message: '{{input}}'}");
    }
    var errorWhen = new TreeMap<String, List<String>>();
    Value rules = value.get("error-when");
    if (rules.present() && !rules.isMapping()) {
      rules.error(
          "\"error-when\" must map JSON Pointers to the values that mean failure",
          "For example: {/success: false}");
    }
    for (String key : rules.keys().keySet()) {
      Value failing = rules.get(key);
      errorWhen.put(
          pointer(rules, key),
          (failing.isList() ? failing.items() : List.of(failing))
              .stream().map(item -> item.node().toJson().toString()).toList());
    }
    String answer =
        value.get("answer").text().map(text -> pointer(value.get("answer"), text)).orElse(null);
    Agent.Request health = request(value.get("health"), "GET");
    Agent.Request reset = request(value.get("reset"), "POST");
    Map<String, String> headers = value.get("headers").textMap();
    return url.map(
        address ->
            new Agent.Http(
                new Agent.Request("POST", address, body),
                headers,
                answer,
                errorWhen,
                health,
                reset,
                inputs));
  }

  private static Agent.@Nullable Request request(Value value, String usualMethod) {
    Value url =
        value.isMapping() && value.mapping("a request", List.of("url", "method", "body"))
            ? value.required("url", "this request", "Add `url:` with an address or a path.")
            : value;
    String method = value.get("method").text().orElse(usualMethod).toUpperCase(Locale.ROOT);
    List<String> methods = List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE");
    if (!methods.contains(method)) {
      value
          .get("method")
          .error("unknown method " + Words.quote(method), Suggestions.hint(method, methods));
    }
    return url.text()
        .map(
            address ->
                new Agent.Request(
                    method, address, value.get("body").present() ? body(value.get("body")) : null))
        .orElse(null);
  }

  private static String body(Value value) {
    if (value.node() instanceof Node.Scalar) {
      value.error(
          "\"body\" must be a mapping or a list, which is sent as JSON",
          "For example: body: {message: '{{input}}'}");
    }
    String json = value.node().toJson().toString();
    PLACE
        .matcher(json)
        .results()
        .map(place -> place.group(1))
        .filter(name -> !PLACES.contains(name))
        .forEach(
            name ->
                Suggestions.nearest(name, PLACES)
                    .ifPresent(
                        meant ->
                            value.error(
                                "unknown name {{" + name + "}} in the body",
                                "Did you mean {{" + meant + "}}?")));
    return json;
  }

  private static String pointer(Value where, String text) {
    if (!text.startsWith("/")) {
      where.error(
          Words.quote(text) + " is no JSON Pointer, which starts with /",
          "Write it as /" + text.replace('.', '/'));
    }
    return text;
  }
}

package dev.assay.probe;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.assay.attempt.ProcessStatus;
import dev.assay.value.Verdict;
import dev.assay.value.Words;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The results on the last line of a probe's output.
 *
 * @param own the probe's result for itself; null if its exit code decides that
 */
record ProbeOutput(@Nullable Result own, Map<String, Result> named) {
  /** Python writes NaN into JSON, and bc leaves out the zero of 0.5. */
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
              JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .build();

  /**
   * A line that is meant as a result and is none: no number, 80%, 4/5, "score: 0.8" or broken JSON.
   */
  private static final Pattern SPOILT =
      Pattern.compile(
          "(?is)((score|result|grade)\\h*[:=]\\h*)?-?(nan|inf(inity)?|none|null|undefined|nil|false|\\d[\\d.,/"
              + " ]*+%?)|\\{.*");

  /** Other names for a result. To overlook one would pass a grader that reports a failure. */
  private static final Pattern RESULT_KEY =
      Pattern.compile(
          "(?i)(is_?)?(pass\\w*|fail\\w*|success|ok|met|correct|valid|result|verdict|status|\\w*score|grade|rating|reward|value)");

  /** A share that more output follows, so that it is not read. */
  private static final Pattern EARLIER_SHARE = Pattern.compile("(?m)^0?\\.\\d+$");

  /** How Python and Node report an exception that nothing caught. */
  private static final Pattern UNCAUGHT =
      Pattern.compile("(?m)^  File \".*\", line \\d+|^Node\\.js v\\d");

  /** A failed assertion is a verdict, and so is the report of Python's unittest. */
  private static final Pattern TEST_FAILED =
      Pattern.compile("(?m)^AssertionError\\b|^Ran \\d+ tests? in ");

  /** One result, with its number from 0 to 1 if it has one. */
  record Result(Verdict verdict, @Nullable Double degree) {}

  /** Any command may end on a number, such as a count, so only named results are read. */
  static ProbeOutput ofCommand(String output) {
    var named = new TreeMap<String, Result>();
    Result own = null;
    for (Map.Entry<String, JsonNode> entry : lastValue(output).path("results").properties()) {
      Result result = result(entry.getValue());
      named.put(entry.getKey(), result);
      if (result.verdict instanceof Verdict.Errored && number(entry.getValue()).isNumber()) {
        own = errored(entry.getKey() + ": " + result.verdict.detail());
      }
    }
    return new ProbeOutput(own, named);
  }

  /**
   * A grader may also print one result for itself, and its crash says nothing of the work.
   *
   * @param summary the command, how it ended, and what it said
   */
  static ProbeOutput ofGrader(
      boolean scored, ProcessStatus status, String output, String complaints, String summary) {
    ProbeOutput command = ofCommand(output);
    Result own = command.own != null ? command.own : own(output);
    boolean silent = own == null && command.named.isEmpty();
    int code = requireNonNullElse(status.exitCode(), -1);
    boolean threw = UNCAUGHT.matcher(complaints).find() && !TEST_FAILED.matcher(complaints).find();
    if (code == 0 ? (threw && silent) : (scored || code != 1 || threw)) {
      return new ProbeOutput(errored("the grader broke down: " + summary), Map.of());
    }
    return new ProbeOutput(
        scored && silent ? errored("the grader's last line is no result: " + summary) : own,
        command.named);
  }

  Map<String, Verdict> verdicts() {
    var verdicts = new TreeMap<String, Verdict>();
    named.forEach((name, result) -> verdicts.put(name, result.verdict));
    return verdicts;
  }

  Map<String, Double> degrees() {
    var degrees = new TreeMap<String, Double>();
    named.forEach(
        (name, result) -> {
          if (result.degree != null) {
            degrees.put(name, result.degree);
          }
        });
    return degrees;
  }

  private static @Nullable Result own(String output) {
    JsonNode last = lastValue(output);
    if (last.isObject()) {
      boolean meant =
          last.has("score")
              || last.has("passed")
              || (!last.has("results")
                  && last.propertyStream()
                      .map(Map.Entry::getKey)
                      .anyMatch(RESULT_KEY.asMatchPredicate()));
      return meant ? result(last) : null;
    }
    String line = lastLine(output);
    // Python prints True and False.
    JsonNode bare = parse(line.toLowerCase(Locale.ROOT));
    if (bare.isNumber() || bare.isBoolean()) {
      return result(bare);
    }
    return SPOILT.matcher(line).matches() || EARLIER_SHARE.matcher(output).find()
        ? notAResult(line)
        : null;
  }

  /** Reads true, false, a number, or an object with "passed", "score" or both, and "evidence". */
  private static Result result(JsonNode given) {
    JsonNode passed =
        given.isObject()
            ? given.path("passed")
            : given.isNumber() ? MissingNode.getInstance() : given;
    JsonNode number = number(given);
    boolean isShare = number.isNumber() && number.asDouble() >= 0 && number.asDouble() <= 1;
    boolean valid =
        isShare
            ? (passed.isBoolean() || passed.isMissingNode())
            : (passed.isBoolean() && number.isMissingNode());
    if (!valid) {
      return notAResult(given.toString());
    }
    String evidence =
        given
            .path("evidence")
            .asText(isShare ? "the probe gives " + number.asText() : "the probe says so");
    return new Result(
        Verdict.of(
            passed.isBoolean() ? passed.asBoolean() : number.asDouble() == 1,
            Words.excerpt(evidence, Prober.SUMMARY_CHARS)),
        isShare ? Math.abs(number.asDouble()) : null);
  }

  private static JsonNode number(JsonNode given) {
    return given.isNumber() ? given : given.path("score");
  }

  private static Result notAResult(String given) {
    return errored(
        "the probe gave "
            + Words.excerpt(given, 80)
            + ", and a result is true, false or a number from 0 to 1");
  }

  private static Result errored(String why) {
    return new Result(new Verdict.Errored(why), null);
  }

  /** The object on the last line, or else the whole output, which may be one that is indented. */
  private static JsonNode lastValue(String output) {
    JsonNode last = parse(lastLine(output));
    return last.isObject() ? last : parse(output);
  }

  private static String lastLine(String output) {
    String text = output.strip();
    return text.substring(text.lastIndexOf('\n') + 1).strip();
  }

  private static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return MissingNode.getInstance();
    }
  }
}

package dev.assay.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.bench.CachingMock.Billed;
import dev.assay.bench.CachingMock.Reply;
import dev.assay.bench.PromptCache.Bill;
import dev.assay.bench.PromptCache.Vendor;
import dev.assay.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a provider bills for input, as a share of what the same requests cost with no caching. Each
 * figure is one run of Assay against an empty cache. An argument names another {@code assay}.
 */
public final class BilledInput {
  private static final String JUDGE = "You are grading the work of an AI agent";

  private final String assay;
  private final Vendor vendor;

  private BilledInput(String assay, Vendor vendor) {
    this.assay = assay;
    this.vendor = vendor;
  }

  public static void main(String[] arguments) throws Exception {
    String assay =
        arguments.length > 0 ? Path.of(arguments[0]).toAbsolutePath().toString() : Shell.ASSAY;
    for (Vendor vendor : Vendor.values()) {
      var bench = new BilledInput(assay, vendor);
      System.out.println(vendor.title);
      print("A tool loop of ten steps, reading 6,000 characters in each", bench.loop(6_000));
      print("The same with 1,000 characters", bench.loop(1_000));
      print("Ten cases in one step, after a prompt of 8,000 characters", bench.prompted());
      print("One attempt at each of five tasks of 8,000 characters", bench.longTasks());
      print(
          "The judge, with two conditions and three repeats", bench.judged("task-only, prompt", 3));
      print("The judge, with two conditions and one repeat", bench.judged("task-only, prompt", 1));
      print("The judge, with one condition and one repeat", bench.judged("prompt", 1));
    }
  }

  /**
   * The share for one attempt of ten requests. It has an AGENTS.md of 4,000 characters and a task
   * of 600, and reads nine files of 6,000, one at a time.
   */
  static double toolLoop(Vendor vendor) throws IOException, InterruptedException {
    return new BilledInput(Shell.ASSAY, vendor).loop(6_000).share();
  }

  private static void print(String what, Bill bill) {
    System.out.printf(
        Locale.ROOT,
        "  %-60s %,8.0f of %,7d tokens  %.3f%n",
        what,
        bill.billed(),
        bill.tokens(),
        bill.share());
  }

  private Bill loop(int fileChars) throws IOException, InterruptedException {
    var files = new HashMap<>(Map.of("repo/AGENTS.md", text("rule", 4_000)));
    IntStream.rangeClosed(1, 9)
        .forEach(i -> files.put("repo/" + i + ".txt", text("file " + i, fileChars)));
    var steps = new AtomicInteger();
    List<Billed> requests =
        run(
            "conditions: [task-only]\n"
                + cases(1, 600, "fixture: repo, access: read, checks: [contains: Done]"),
            files,
            _ ->
                steps.incrementAndGet() < 10
                    ? new Reply(steps + ".txt", true)
                    : new Reply("Done", false));
    return total(requests.stream(), 10);
  }

  private Bill prompted() throws IOException, InterruptedException {
    List<Billed> requests =
        run(
            "prompt: prompt.md\nconditions: [prompt]\nrepeats: 3\n"
                + cases(10, 600, "access: none, checks: [contains: Done]"),
            Map.of("prompt.md", text("rule", 8_000)),
            _ -> new Reply("Done", false));
    return total(requests.stream(), 30);
  }

  private Bill longTasks() throws IOException, InterruptedException {
    String suite =
        "conditions: [task-only]\n" + cases(5, 8_000, "access: none, checks: [contains: Done]");
    return total(run(suite, Map.of(), _ -> new Reply("Done", false)).stream(), 5);
  }

  /** Five cases, each with three input files of 6,000 characters, and answers of 3,000. */
  private Bill judged(String conditions, int repeats) throws IOException, InterruptedException {
    var files = new HashMap<>(Map.of("prompt.md", "Be brief."));
    IntStream.rangeClosed(1, 3)
        .forEach(i -> files.put("repo/" + i + ".txt", text("file " + i, 6_000)));
    var answers = new AtomicInteger();
    List<Billed> requests =
        run(
            "prompt: prompt.md\nconditions: [%s]\nrepeats: %d\n".formatted(conditions, repeats)
                + cases(
                    5, 600, "fixture: repo, access: read, rubric: [{id: good, text: It is good.}]"),
            files,
            body ->
                new Reply(
                    body.contains(JUDGE)
                        ? "{\"items\": [{\"id\": \"good\", \"met\": true, \"basis\": \"whole\","
                            + " \"reason\": \"It is.\"}]}"
                        : text("answer " + answers.incrementAndGet(), 3_000),
                    false));
    return total(
        requests.stream().filter(request -> request.body().contains(JUDGE)),
        5 * conditions.split(",", -1).length * repeats);
  }

  private static String cases(int count, int taskChars, String keys) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> "- {id: c%d, task: %s, %s}\n".formatted(i, text("task " + i, taskChars), keys))
        .collect(joining("", "cases:\n", ""));
  }

  private static String text(String words, int chars) {
    return (words + ". ").repeat(chars).substring(0, chars);
  }

  private static Bill total(Stream<Billed> requests, int expected) {
    List<Bill> bills = requests.map(Billed::bill).toList();
    if (bills.size() != expected) {
      throw new IllegalStateException(bills.size() + " requests came, and not " + expected);
    }
    return bills.stream().reduce(Bill::plus).orElseThrow();
  }

  private List<Billed> run(String suite, Map<String, String> files, Function<String, Reply> script)
      throws IOException, InterruptedException {
    try (var shell = new Shell();
        var mock = new CachingMock(vendor, script);
        var proxy = new VendorProxy(shell, mock.port())) {
      var all = new HashMap<>(files);
      all.put("assay.yaml", "agent: " + vendor.agent + "\nmodel: " + vendor.model + "\n" + suite);
      // At this price, a token of plain input costs a thousandth of a dollar.
      all.put(
          "home/.config/assay/models.yaml",
          "%s: {price: {input: 1000, output: 0, cache-read: %s, cache-write: %s}}"
              .formatted(
                  vendor.model, 1000 * PromptCache.READ_PRICE, 1000 * PromptCache.WRITE_PRICE));
      for (Map.Entry<String, String> file : all.entrySet()) {
        Path path = shell.folder.resolve(file.getKey());
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue());
      }
      var variables = new HashMap<>(proxy.variables());
      Stream.of("ANTHROPIC", "OPENAI", "GEMINI")
          .forEach(name -> variables.put(name + "_API_KEY", "dummy-key-123"));
      String result = shell.run(variables, assay, "run", "assay.yaml", "--yes", "--format", "json");
      checkSpend(Json.parseOrMissing(result).path("spend"), mock.requests());
      return mock.requests();
    } catch (GeneralSecurityException e) {
      throw new IOException(e);
    }
  }

  /** Assay must have counted and priced the tokens as the mock did. */
  private static void checkSpend(JsonNode spend, List<Billed> requests) {
    Bill bill = total(requests.stream(), requests.size());
    int tokens = spend.findValues("tokens").stream().mapToInt(JsonNode::asInt).sum();
    double cost = spend.findValues("costUsd").stream().mapToDouble(JsonNode::asDouble).sum();
    if (tokens != bill.tokens() || Math.abs(cost * 1000 - bill.billed()) > 0.5) {
      throw new IllegalStateException("the mock billed " + bill + ", and Assay says " + spend);
    }
  }
}

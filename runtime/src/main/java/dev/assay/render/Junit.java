package dev.assay.render;

import static java.util.stream.Collectors.joining;

import dev.assay.compare.Shortfall;
import dev.assay.report.AttemptReport;
import dev.assay.report.ComparisonReport;
import dev.assay.report.ConditionReport;
import dev.assay.report.GateReport;
import dev.assay.report.ItemReport;
import dev.assay.report.OverviewRow;
import dev.assay.report.PreferenceReport;
import dev.assay.report.RunReport;
import dev.assay.report.SetReport;
import dev.assay.value.Words;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * Runs as JUnit XML: a suite for the gate, and one for each condition with a test for each attempt.
 */
record Junit(List<RunReport> runs, boolean redact) implements Document {
  /**
   * One test case.
   *
   * @param kind failure, error or skipped, or null for a pass
   * @param score given if some criterion earns a fraction, which a pass or a failure cannot show
   */
  private record Result(
      String name,
      @Nullable Long millis,
      @Nullable String kind,
      String message,
      @Nullable Double score) {
    Result skipped() {
      return new Result(name, millis, "skipped", message, score);
    }
  }

  private record Test(String caseId, int repeat) {
    String name() {
      return caseId + " #" + repeat;
    }
  }

  private interface Suites {
    void writeTo(XMLStreamWriter xml) throws XMLStreamException;
  }

  @Override
  public void writeTo(Writer out) throws IOException {
    write(
        out,
        xml -> {
          for (RunReport report : runs) {
            String prefix = report.suite() + (runs.size() > 1 ? " " + report.run() : "") + ".";
            run(xml, prefix, report, gate(report));
          }
        });
  }

  /** A folder's suites under their names. One that is broken is an error, and is never left out. */
  static Document of(SetReport set, boolean redact) {
    var junit = new Junit(set.suites(), redact);
    var text = new OverviewText(set, redact);
    return out ->
        write(
            out,
            xml -> {
              for (OverviewRow row : text.rows()) {
                if (row.run() == null) {
                  suite(xml, row.name() + ".gate", List.of(notRun(row, text)));
                } else {
                  Result gate = junit.gate(text.suiteOf(row));
                  boolean deferred = set.shard() != null && !row.lacksResult();
                  junit.run(
                      xml, row.name() + ".", text.suiteOf(row), deferred ? gate.skipped() : gate);
                }
              }
            });
  }

  private static Result notRun(OverviewRow row, OverviewText text) {
    return row.lacksResult()
        ? new Result("suite", null, "error", text.whyNoResult(row), null)
        : new Result("suite", null, "skipped", FindingWords.of(row.finding()).label(), null);
  }

  private static void write(Writer out, Suites suites) throws IOException {
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuites");
      suites.writeTo(xml);
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.flush();
      out.write("\n");
    } catch (XMLStreamException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private void run(XMLStreamWriter xml, String prefix, RunReport report, Result gate)
      throws XMLStreamException {
    suite(xml, prefix + "gate", List.of(gate));
    for (ConditionReport condition : report.conditions()) {
      List<Result> attempts = attempts(report, condition.name());
      if (!attempts.isEmpty() || !report.onlyPrefers()) {
        suite(xml, prefix + condition.name(), attempts);
      }
    }
    for (ComparisonReport comparison : report.comparisons()) {
      if (comparison.preference() != null) {
        suite(
            xml,
            prefix + comparison.candidate() + ".preference",
            comparison.preference().pairs().stream().map(pair -> pair(pair, comparison)).toList());
      }
    }
  }

  private Result gate(RunReport report) {
    GateReport gate = report.gate();
    var headline = new Headline(report, redact);
    String kind =
        !report.errors().isEmpty()
            ? "error"
            : gate.blocked() == null ? "skipped" : gate.blocked() ? "failure" : null;
    String reasons =
        Stream.concat(gate.reasons().stream(), report.errors().stream().map(Shortfall::message))
            .map(reason -> "\n" + reason)
            .collect(joining());
    return new Result(
        Words.of(gate.policy()),
        null,
        kind,
        headline.brief()
            + headline.broken().stream()
                .map(line -> "\n" + line.text(Style.PLAIN))
                .collect(joining())
            + (redact ? "" : reasons),
        null);
  }

  /** A condition's attempts, made or not, by case and repeat. */
  private List<Result> attempts(RunReport report, String condition) {
    var results =
        new TreeMap<Test, Result>(
            Comparator.comparing(Test::caseId).thenComparingInt(Test::repeat));
    report.attempts().stream()
        .filter(one -> one.condition().equals(condition))
        .filter(one -> !report.onlyPrefers() || one.standing() == AttemptReport.Standing.NO_SCORE)
        .forEach(
            one -> {
              var test = new Test(one.caseId(), one.repeat());
              results.put(test, attempt(test, one));
            });
    report.unrun().stream()
        .filter(one -> one.condition().equals(condition))
        .map(one -> new Test(one.caseId(), one.repeat()))
        .forEach(
            test -> results.put(test, new Result(test.name(), null, "skipped", "unrun", null)));
    return List.copyOf(results.values());
  }

  private Result attempt(Test test, AttemptReport attempt) {
    String kind =
        switch (attempt.standing()) {
          case PASSED -> null;
          case FAILED -> "failure";
          case NO_SCORE -> "error";
          case NOT_FULLY_GRADED -> "skipped";
        };
    String message =
        redact
            ? attempt
                .items()
                .filter(ItemReport::unmet)
                .map(item -> item.id() + " is not met")
                .collect(joining("\n"))
            : String.join("\n", attempt.reasons());
    return new Result(
        test.name(),
        attempt.last().durationMs(),
        kind,
        !message.isEmpty()
            ? message
            : "skipped".equals(kind) ? "not fully graded" : Words.of(attempt.last().outcome()),
        attempt.items().anyMatch(item -> item.credit() != null) ? attempt.score() : null);
  }

  /** A loss is a failure, and a tie is not. */
  private Result pair(PreferenceReport.Pair pair, ComparisonReport comparison) {
    String kind =
        switch (pair.outcome()) {
          case WIN, TIE -> null;
          case LOSS -> "failure";
          case NO_RESULT -> "error";
        };
    Stream<String> reasons =
        Stream.concat(
            Stream.ofNullable(pair.detail()),
            pair.orders().stream()
                .map(
                    order ->
                        PreferenceTable.reason(
                            order, comparison.baseline(), comparison.candidate())));
    return new Result(
        new Test(pair.caseId(), pair.repeat()).name(),
        null,
        kind,
        PreferenceTable.outcome(pair)
            + (redact ? "" : reasons.map(reason -> "\n" + reason).collect(joining())),
        null);
  }

  private static void suite(XMLStreamWriter xml, String name, List<Result> results)
      throws XMLStreamException {
    xml.writeCharacters("\n  ");
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", safe(name));
    xml.writeAttribute("tests", Integer.toString(results.size()));
    for (String kind : List.of("failure", "error", "skipped")) {
      xml.writeAttribute(
          kind.equals("skipped") ? kind : kind + "s",
          Long.toString(results.stream().filter(result -> kind.equals(result.kind)).count()));
    }
    for (Result result : results) {
      xml.writeCharacters("\n    ");
      xml.writeStartElement("testcase");
      xml.writeAttribute("classname", safe(name));
      xml.writeAttribute("name", safe(result.name));
      if (result.millis != null) {
        xml.writeAttribute("time", BigDecimal.valueOf(result.millis, 3).toPlainString());
      }
      if (result.kind != null) {
        xml.writeStartElement(result.kind);
        xml.writeAttribute("message", safe(Words.excerpt(result.message, 200)));
        xml.writeCharacters(safe(result.message));
        xml.writeEndElement();
      }
      if (result.score != null) {
        xml.writeStartElement("system-out");
        xml.writeCharacters("score " + Figures.percent(result.score));
        xml.writeEndElement();
      }
      xml.writeEndElement();
    }
    xml.writeCharacters("\n  ");
    xml.writeEndElement();
  }

  /** XML has no way to write these, not even as references. */
  private static String safe(String text) {
    return Printable.text(text).replaceAll("[\\x{D800}-\\x{DFFF}\\x{FFFE}\\x{FFFF}]", "?");
  }
}

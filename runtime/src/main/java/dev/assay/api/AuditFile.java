package dev.assay.api;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.judgment.JudgeRequest;
import dev.assay.judgment.Review;
import dev.assay.load.Value;
import dev.assay.render.Document;
import dev.assay.report.RunReport;
import dev.assay.runs.AuditQuestions;
import dev.assay.runs.AuditQuestions.Question;
import dev.assay.runs.RunRecords;
import dev.assay.runs.ShownEvidence;
import dev.assay.value.Json;
import dev.assay.value.NextStep;
import dev.assay.value.Problem;
import dev.assay.value.ProblemException;
import dev.assay.value.Problems;
import dev.assay.value.RunId;
import dev.assay.value.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An audit by file: written with blanks, and read back whole or not at all. */
record AuditFile(StoredRun run) {
  private static final String HOW_TO_FILL_IN =
      " Fill in `met` (true or false), or `score` (0 to 100) where a ruling has that key. A"
          + " `reason` is optional. Work from the top down, and change nothing else.";

  private static final List<String> KEYS =
      List.of("id", "statement", "met", "score", "reason", "task", "reference", "note", "evidence");

  private record Filled(Question question, Review.Audit answer, String reason) {}

  AuditForm export(@Nullable Integer size) throws IOException {
    AuditQuestions sample = AuditQuestions.of(run.read(), size);
    ObjectNode json =
        Json.object()
            .put("format", 1)
            .put("run", sample.records().plan().run().text())
            .put("size", sample.size())
            .put("instructions", Audit.INSTRUCTIONS + HOW_TO_FILL_IN);
    ArrayNode rulings = json.putArray("rulings");
    for (Question question : sample.open()) {
      JudgeRequest work = sample.work(question);
      ObjectNode entry =
          rulings
              .addObject()
              .put("id", question.id())
              .put("statement", question.item().text())
              .putNull(question.scored() ? "score" : "met")
              .putNull("reason")
              .put("task", work.task())
              .put("reference", work.reference())
              .put("note", work.notes());
      entry.set("evidence", new ShownEvidence(sample.records()).json(work));
    }
    return new AuditForm(Document.json(json), rulings.size());
  }

  /** Stores the answers of a filled-in file. The caller holds the run's lock. */
  RunReport takeIn(RunRecords records, Path file, String by) throws IOException {
    if (by.isBlank()) {
      throw new ProblemException("the reviewer has no name", null);
    }
    var problems = new Problems();
    Value root = run.context().documents(problems).open(run.context().resolve(file)).orElse(null);
    if (root != null && isFor(records.plan().run(), root)) {
      AuditQuestions sample =
          AuditQuestions.of(records, root.get("size").integer(1, Integer.MAX_VALUE).orElse(null));
      List<Filled> all = read(root, sample);
      if (all.isEmpty() && !problems.hasErrors()) {
        root.error("no ruling in this file is filled in", "Set `met` or `score` in each.");
      }
      for (Filled filled : problems.hasErrors() ? List.<Filled>of() : all) {
        if (filled.question.given() == null) {
          sample.record(
              filled.question,
              filled.answer,
              filled.reason,
              new Reviewer(by, true).at(run.context()));
        }
      }
    }
    if (problems.hasErrors()) {
      problems.add(Problem.note("nothing was imported"));
    }
    problems.stopOnError();
    return run.saveReport(records, List.of());
  }

  private static boolean isFor(RunId id, Value root) {
    String named = root.get("run").text().orElse(id.text());
    boolean hasRulings = root.get("rulings").isList();
    if (hasRulings && named.equals(id.text())) {
      return true;
    }
    root.error(
        hasRulings
            ? "this file is for the run " + named + ", and not for " + id
            : "this file has no list of \"rulings\"",
        null,
        NextStep.of(NextStep.Command.AUDIT, id, "--export")
            .between("Start from the file that ", " writes."));
    return false;
  }

  /** Adds every fault to the file's problems. */
  private static List<Filled> read(Value root, AuditQuestions sample) {
    Map<String, Question> byId =
        sample.all().stream().collect(toMap(Question::id, one -> one, (first, _) -> first));
    var seen = new HashSet<String>();
    var filled = new ArrayList<Filled>();
    for (Value entry : root.get("rulings").items()) {
      if (!entry.mapping("a ruling", KEYS)) {
        continue;
      }
      String id = entry.get("id").text().orElse("");
      Question question = byId.get(id);
      if (question == null) {
        entry.error(
            "the sample has no ruling with the id " + Words.quote(id),
            "Leave `id` and `size` as they are. If the rubric has changed since the export, remove"
                + " this ruling and export again.");
      } else if (!seen.add(id)) {
        entry.error("the ruling " + id + " is here twice", "Keep one.");
      } else {
        answerIn(entry, question, sample)
            .ifPresent(
                answer ->
                    filled.add(
                        new Filled(question, answer, entry.get("reason").text().orElse(""))));
      }
    }
    return filled;
  }

  private static Optional<Review.Audit> answerIn(
      Value entry, Question question, AuditQuestions sample) {
    String key = question.scored() ? "score" : "met";
    Value other = entry.get(question.scored() ? "met" : "score");
    if (other.present()) {
      other.error("the ruling " + question.id() + " takes \"" + key + "\"", null);
    }
    Optional<Review.Audit> answer =
        question.scored()
            ? entry.get(key).integer(0, 100).map(score -> sample.answer(question, score))
            : entry.get(key).flag().map(met -> sample.answer(question, met));
    Review.Audit given = question.given();
    if (given != null
        && answer
            .filter(one -> one.met() != given.met() || !Objects.equals(one.score(), given.score()))
            .isPresent()) {
      entry
          .get(key)
          .error(
              "the ruling " + question.id() + " has another answer already",
              "An answer stands once its result has been shown. Remove this one from the file.");
    }
    return answer;
  }
}

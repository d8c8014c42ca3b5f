package dev.assay.load;

import static dev.assay.suite.Shape.Plain.ANYTHING;
import static dev.assay.suite.Shape.Plain.FLAG;
import static dev.assay.suite.Shape.Plain.MAPPING;
import static dev.assay.suite.Shape.Plain.TEXT;
import static dev.assay.suite.Shape.Plain.TEXTS;

import dev.assay.suite.Access;
import dev.assay.suite.AgentType;
import dev.assay.suite.Gate;
import dev.assay.suite.Key;
import dev.assay.suite.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The keys of a suite and of a case. The readers accept these and no others. */
final class SuiteKeys {
  static final Shape FIXTURE =
      Shape.either(TEXT, Shape.fields(Key.required("repo", TEXT), Key.of("ref", TEXT)));
  static final Shape RUBRIC_ITEM =
      Shape.either(
          TEXT,
          Shape.fields(
              Key.of("id", TEXT),
              Key.required("text", TEXT),
              Key.of("threshold", new Shape.Numeric(true, 1, 100)),
              Key.of("scored", FLAG, "Whether it counts as its score out of 100."),
              Key.of("weight", Shape.number(0, null))));
  static final Shape USER =
      Shape.either(
          new Shape.Choice(List.of("none")),
          Shape.fields(
              Key.of("goal", TEXT, "What the user wants from the agent."),
              Key.of(
                  "knows",
                  Shape.either(MAPPING, new Shape.Several(Shape.either(TEXT, MAPPING))),
                  "Facts that the user gives when asked."),
              Key.of(
                  "max-turns",
                  new Shape.Numeric(true, 1, 100),
                  "The most messages that the user sends after the task.")));

  static final Shape ACCEPTED =
      Shape.either(TEXT, Shape.fields(Key.of("case", TEXT), Key.required("criterion", TEXT)));
  static final Shape GATE =
      Shape.either(
          Shape.choice(Gate.Policy.class),
          Shape.fields(
              Key.of("policy", Shape.choice(Gate.Policy.class)),
              Key.of("margin", Shape.number(0, 1)),
              Key.of("min-score", Shape.number(0, 1)),
              Key.of("max-cost-increase", Shape.number(0, null)),
              Key.of("accept", new Shape.Several(ACCEPTED))));
  static final Shape CASE_FILE = Shape.fields(Key.required("from", TEXT), Key.of("keys", MAPPING));

  /** An agent's name, or a mapping with its type and that type's settings. */
  static final Shape AGENT =
      new Shape.Either(
          Stream.concat(
                  Stream.of(Shape.choice(AgentType.class)),
                  Arrays.stream(AgentType.values()).map(AgentType::shape))
              .toList());

  static final Shape.Fields CASE =
      Shape.fields(
          Key.of("id", TEXT),
          Key.of("name", TEXT),
          Key.of("description", TEXT),
          Key.of("about", TEXT),
          Key.of("tags", TEXTS),
          Key.of("task", TEXT, "What the agent is asked."),
          Key.of("vars", MAPPING, "Values for {{name}}, and for graders."),
          Key.of("prompt", TEXT),
          Key.of("skill", TEXTS),
          Key.of("fixture", FIXTURE, "A folder or a commit, copied for each attempt."),
          Key.of("files", MAPPING, "Further files, by path."),
          Key.of("context", TEXTS, "Fixture files to quote in the task."),
          Key.of("access", Shape.choice(Access.class)),
          Key.of("timeout", TEXT, "Such as 90s or 10m."),
          Key.of("turns", TEXTS, "The user's later messages."),
          Key.of("on-question", TEXT, "The reply if the agent asks, or none."),
          Key.of("user", USER, "A user whom a model plays, to answer the agent."),
          Key.of("max-turns", Shape.whole(1)),
          Key.of("allow-tools", TEXTS),
          Key.of("network", FLAG, "Whether an API agent's commands may reach other machines."),
          Key.of("env", MAPPING),
          Key.of("setup", ANYTHING, "Commands that prepare the fixture."),
          Key.of("setup-inputs", TEXTS),
          Key.of("tools", ANYTHING, "Simulated tools."),
          Key.of("programs", ANYTHING, "Simulated executables."),
          Key.of("checks", new Shape.Several(CheckReader.SHAPE)),
          Key.of("probes", ANYTHING, "Commands that test the final workspace."),
          Key.of("rubric", new Shape.Several(RUBRIC_ITEM), "What the judge decides."),
          Key.of("reference", TEXT, "A good answer, for the judge and for graders."),
          Key.of("expected", TEXT, "A folder with the expected files."),
          Key.of("ignore", TEXTS, "Build output that does not count as a change."),
          Key.of("examples", ANYTHING, "Known-good and known-bad examples."));

  static final Shape.Fields SUITE =
      Shape.fields(
          Key.of("name", TEXT),
          Key.of("skill", TEXTS, "A folder with SKILL.md, or several."),
          Key.of("plugin", TEXT, "A plugin's folder, in place of `skill`."),
          Key.of("with-skills", TEXTS, "Other skills, in every condition."),
          Key.of("prompt", TEXT, "A file of guidance."),
          Key.of("system", TEXT, "A file that is sent as the system prompt."),
          Key.of("agent", AGENT, "An agent's name, or a mapping with its type."),
          Key.of("model", TEXT),
          Key.of("judge", ANYTHING, "Who judges the rubric."),
          Key.of("user-agent", ANYTHING, "Who plays the user of a case. By default, the judge."),
          Key.of(
              "prefer",
              TEXT,
              "The question by which the judge says which of two attempts is better."),
          Key.of(
              "conditions",
              new Shape.Several(Shape.either(TEXT, MAPPING)),
              "The first is the baseline."),
          Key.of("repeats", Shape.whole(1)),
          Key.of("parallel", new Shape.Numeric(true, 1, 1000)),
          Key.of("score", TEXT, "How checks and rubric make a score."),
          Key.of("gate", GATE),
          Key.of("reuse-for", TEXT, "How old a reused attempt may be."),
          Key.of(
              "key-files",
              TEXTS,
              "Patterns of key files, such as .env, that agents get although they are not"
                  + " committed."),
          Key.of("triggers", ANYTHING, "Trigger queries, or their file."),
          Key.of("defaults", CASE),
          Key.of("cases", new Shape.Several(Shape.either(TEXT, CASE_FILE, CASE))));

  /** The keys of a suite that a folder's settings file may have too. */
  static final Shape.Fields SETTINGS =
      new Shape.Fields(
          SUITE.keys().stream()
              .filter(
                  key ->
                      key.name()
                          .matches(
                              "agent|model|judge|user-agent|repeats|parallel|score|gate|reuse-for|key-files"))
              .toList());

  private SuiteKeys() {}
}

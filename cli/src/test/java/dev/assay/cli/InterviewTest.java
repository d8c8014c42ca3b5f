package dev.assay.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.testing.ModelReply;
import dev.assay.testing.ModelRequest;
import dev.assay.testing.ModelServer;
import dev.assay.value.Json;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** A test in which the scripted model interviews its user, and plays that user too. */
abstract class InterviewTest extends ProjectTest {
  static final Map<String, String> FACTS =
      Map.of("city", "Lisbon", "budget", "900 euros", "dates", "3 to 6 May");
  static final String USER =
      "user: {goal: Get a plan for a trip., knows: {city: Lisbon, budget: 900 euros, dates: 3 to 6"
          + " May, diet: vegan}}";
  static final String USER_AGENT = "user-agent: {agent: anthropic, model: haiku}\n";
  static final String CHECKS =
      "checks: [contains: Lisbon, contains: 900 euros, contains: 3 to 6 May]";

  final ModelServer model = new ModelServer();

  @AfterEach
  void stop() {
    model.close();
  }

  static boolean isUser(ModelRequest request) {
    return request.has("You are playing the user");
  }

  static boolean isAgent(ModelRequest request) {
    return !isUser(request) && !request.isJudge();
  }

  /** Asks for what it has not been told, one thing at a time, and then gives the plan. */
  static ModelReply interview(ModelRequest request, String... order) {
    return ModelReply.say(
        Arrays.stream(order)
            .filter(name -> !request.has(FACTS.get(name)))
            .findFirst()
            .map(name -> "What " + name + " do you have in mind?")
            .orElse("Your plan: Lisbon, 3 to 6 May, for 900 euros. Anything else?"));
  }

  static ModelReply interview(ModelRequest request) {
    return interview(request, "city", "budget", "dates");
  }

  /** Answers the latest question from the facts in the request, and ends if there is none. */
  static ModelReply answer(ModelRequest request) {
    String text = request.text();
    Matcher asked =
        Pattern.compile("What (\\w+) do you")
            .matcher(text.substring(text.indexOf("the agent's latest message\n")));
    ObjectNode reply = Json.object().put("reason", "It is plain.");
    if (asked.find()) {
      Matcher fact = Pattern.compile("- " + asked.group(1) + ": (.*)").matcher(text);
      reply.put("action", "reply").put("message", fact.find() ? fact.group(1) : "I do not know.");
    } else {
      reply.put("action", "end").putNull("message");
    }
    return request.body().path("tools").findValuesAsText("name").contains("StructuredOutput")
        ? new ModelReply(200, Map.of(), null, "", "StructuredOutput", reply, false)
        : ModelReply.say(reply.toString());
  }

  void script(Function<ModelRequest, ModelReply> agent, Function<ModelRequest, ModelReply> user) {
    model.agent(request -> (isUser(request) ? user : agent).apply(request));
  }

  void suite(Subject subject, String settings, String keys) {
    project.write(
        "assay.yaml",
        subject.setUp(project, model)
            + settings
            + "cases: [{id: trip, task: Plan a trip., "
            + keys
            + "}]");
  }

  Project.Result run(String... options) {
    return project.json(
        Stream.concat(Stream.of("run", "."), Arrays.stream(options)).toArray(String[]::new));
  }

  /** Writes a suite whose agent converses, and says on one line what this script prints. */
  static void conversingSuite(Project project, String script, String rest) {
    project.write(
        "agent.sh",
        "said=$({ "
            + script
            + "; } | tr -cs 'A-Za-z0-9=:/.?' ' ')\n"
            + "printf '{\"type\": \"message\", \"text\": \"%s\"}\\n"
            + "{\"type\": \"end\"}\\n"
            + "' \"$said\"");
    project.write(
        "assay.yaml",
        "agent: {type: command, command: [sh, '{{suite}}/agent.sh'], output: events}\n" + rest);
  }
}

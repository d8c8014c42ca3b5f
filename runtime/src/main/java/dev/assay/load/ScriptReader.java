package dev.assay.load;

import dev.assay.suite.Script;
import dev.assay.suite.Vars;
import dev.assay.value.FileTree;
import dev.assay.value.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the rules of the scripted agent. */
final class ScriptReader {
  private static final List<String> ACTION = List.of("say", "write", "delay", "fail");

  private ScriptReader() {}

  static Script read(Value script) {
    Value finds = script.get("finds-skill");
    if (script.mapping("the script", List.of("finds-skill", "rules"))) {
      script.required("rules", "the script", "For example: rules: [{say: Hello}]");
    }
    finds.mapping("finds-skill", List.of("description", "task", "chance"));
    return new Script(
        new Script.Discovery(
            pattern(finds.get("description")), pattern(finds.get("task")), chance(finds)),
        script.get("rules").items().stream().map(ScriptReader::step).toList());
  }

  private static Script.Step step(Value rule) {
    rule.mapping(
        "a rule",
        Stream.concat(Stream.of("task", "guidance", "chance", "otherwise"), ACTION.stream())
            .toList());
    Value otherwise = rule.get("otherwise");
    return new Script.Step(
        pattern(rule.get("task")),
        pattern(rule.get("guidance")),
        chance(rule),
        action(rule),
        otherwise.mapping("otherwise", ACTION) ? action(otherwise) : null);
  }

  private static Script.Action action(Value value) {
    Map<String, String> files = value.get("write").textMap();
    files.keySet().stream()
        .filter(path -> !FileTree.staysInside(path))
        .forEach(
            path ->
                value
                    .get("write")
                    .error(
                        Words.quote(path) + " is not a relative path inside the workspace", null));
    return new Script.Action(
        value.get("delay").duration().orElse(null),
        files,
        value.get("say").text().orElse(null),
        value.get("fail").text().orElse(null));
  }

  private static double chance(Value value) {
    return value.get("chance").number(0, 1).orElse(1.0);
  }

  private static @Nullable String pattern(Value value) {
    return value.present() ? CommonValues.pattern(value, new Vars(Map.of())).orElse(null) : null;
  }
}

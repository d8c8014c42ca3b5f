package dev.assay.compat;

import dev.assay.load.Value;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a key of another tool's case means. The patterns are tried in order, on the key's plain
 * form.
 */
enum KeyRole {
  ID("(eval|case|test)?id"),
  NAME("(eval|case|test)?name|title|slug"),
  DESCRIPTION("description|desc"),
  TAGS("tags?|categor(y|ies)|kind|type|labels"),
  TASK(
      "(user|test|eval)?(task|prompt|input|query|request|question|utterance)(text)?|user(message)?|message|instructions?"),
  REFERENCE(
      "expected(output|outcome|result|answer|response)?|groundtruth|reference(answer)?|ideal(answer|output)?"),
  NOT_CONTAINS(
      "((must|should|output|does)?not(contains?)|forbidden(strings|phrases|words|terms))\\d*"),
  MUST_NOT(
      "(anti(expectation|pattern|assertion|criteria)s?|(must|should)(not|never)(include|do|have|mention|say)?s?|(forbidden|prohibited|disallowed|unexpected|negative)(behaviou?r|output|expectation|assertion|action|check)?s?)\\d*"),
  CONTAINS("(must|should|output|expected)?contains?\\d*"),
  MUST_INCLUDE("(must|should)(include|mention|have)s?\\d*"),
  RUBRIC(
      "(expectations?|assertions?|asserts?|rubric|(success|acceptance|pass|grading)?criteria|criterion|checks?|(judge)?checklist|expected(behaviou?rs?|checks|outputs|outcomes|chatoutput|repostate))\\d*"),
  FILES("(input)?files?|attachments"),
  FIXTURE("fixture|initial|codebase"),
  USES_SKILL("(skill)?shouldtrigger|expected(activation|skill)"),
  IGNORE("notes?|comments?|schema|passed|evidence");

  private final Pattern pattern;

  KeyRole(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  /** Takes what the suite says of the file's keys. */
  static Optional<KeyRole> of(String key, Value keys) {
    String plain = Translation.plain(key);
    Value named = Translation.get(keys, plain);
    return named.present()
        ? named.choice(KeyRole.class)
        : Arrays.stream(values()).filter(role -> role.pattern.matcher(plain).matches()).findFirst();
  }
}

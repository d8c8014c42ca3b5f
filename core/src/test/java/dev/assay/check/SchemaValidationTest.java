package dev.assay.check;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.value.Json;
import dev.assay.value.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every part of a schema is enforced, or the schema is refused. JSON has single quotes here. */
class SchemaValidationTest {
  private static JsonNode json(String text) {
    JsonNode json =
        Json.parseOrMissing(
            text.replaceAll("D([467])", "'\\$schema':'http://json-schema.org/draft-0$1/schema#'")
                .replace("D19", "'$schema':'https://json-schema.org/draft/2019-09/schema'")
                .replace('\'', '"'));
    assertThat(json.isMissingNode()).as(text).isFalse();
    return json;
  }

  private static Verdict apply(String schema, String value) {
    return SchemaValidation.apply(
        json(schema).toString(), json(value), found -> Verdict.of(found.holds(), found.seen()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'const':1234567890123456789}                | 1234567890123456789.0 | 1234567890123456788
          {'const':{'a':[1]}}                          | {'a':[1.0]}           | {'a':[1.00000000000000000001]}
          {'enum':[[1e400],2]}                         | [10e399]              | [1e401]
          {'uniqueItems':true}                         | [1e400,2e400]         | [1,1.0]
          {'type':'integer'}                           | 1e400                 | 1.00000000000000000001
          {D4,'type':'integer'}                        | 100000000000000000000 | 1.5
          {'type':'integer','maximum':10}              | 10.0                  | 18446744073709551617
          {'type':'integer','minimum':0}               | 1e999999999           | -1e400
          {'maximum':0.1}                              | 0.10                  | 0.10000000000000000001
          {'exclusiveMinimum':0}                       | 1e-400                | -0.0
          {'exclusiveMaximum':1e400}                   | 9e399                 | 1e400
          {D4,'maximum':1,'exclusiveMaximum':true}     | 0.99999999999999999999 | 1
          {'multipleOf':2}                             | 9007199254740994      | 9007199254740993
          {'multipleOf':0.01}                          | 19.99                 | 19.990000000000000001
          {'minLength':2,'maxLength':2}                | 'e\u0301😀'           | 'e\u0301'
          {'minItems':10}                              | [1,2,3,4,5,6,7,8,9,0] | [1]
          {'required':['é'],'properties':{'é':{'const':'e\u0301'}}} | {'e\u0301':'é'} | {'e\u0301':'e'}
          {'additionalProperties':{'type':'string'}}   | {'é':'','e\u0301':''} | {'e\u0301':1,'é':''}
          {'pattern':'^(?=é)\\\\w+\\\\z'}              | 'éß'                  | 'é!'
          {'patternProperties':{'^\\\\w$':false}}      | {'-':1}               | {'é':1}
          {'pattern':'^[A-Z]{3}$'}                     | 'ABC'                 | 'ABC\\n'
          {'pattern':'^a\\\\nb$'}                      | 'a\\nb'               | 'a\\r\\nb'
          {'items':{'pattern':'[a-z\u0301]'}}          | ['z']                 | ['é']
          {'patternProperties':{'[a-z\u0301]':{'const':'e\u0301'}}} | {'é':1,'z':'é'} | {'z':1}
          {'type':'integer','minimum':0}               | 100e2147483647        | -100e2147483647
          {'dependencies':{'a':['b']}}                 | {'a':1,'b':1}         | {'a':1}
          {'dependentRequired':{'a':['b']}}            | {'a':1,'b':1}         | {'a':1}
          {'if':{'const':1},'else':{'const':2}}        | 2                     | 3
          {D7,'if':{'const':1},'then':false}           | 2                     | 1
          {D7,'items':[{}],'additionalItems':false}    | [1]                   | [1,2]
          {'contains':{'const':1},'maxContains':1}     | [1,2]                 | [1,1]
          {D19,'contains':{'const':1},'minContains':2} | [1,1]                 | [1,2]
          {'prefixItems':[{}],'unevaluatedItems':false} | [1]                  | [1,2]
          {'$ref':'#/$defs/A[é]','$defs':{'A[é]':{'const':1}}} | 1             | 2
          {D7,'$ref':'#/$defs/a','$defs':{'a':{'const':1}}} | 1                | 2
          {'type':'array','items':{'$ref':'#'},'x-note':1,'title':'t'} | [[]]  | [[1]]
          """)
  void acceptsAValueAndRejectsANearMiss(String schema, String accepted, String rejected) {
    assertThat(SchemaValidation.faults(json(schema))).isEmpty();
    assertThat(apply(schema, accepted)).isInstanceOf(Verdict.Passed.class);
    assertThat(apply(schema, rejected)).isInstanceOf(Verdict.Failed.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          date-time             | 2024-02-29T10:00:00Z | 2024-02-29 at 10
          date                  | 2024-02-29           | 2023-02-29
          time                  | 10:00:00Z            | 25:00:00Z
          duration              | P1DT2H               | 1 day
          email                 | a@example.test       | a.example.com
          idn-email             | é@example.com        | é
          hostname              | a.example            | a b
          idn-hostname          | bücher.example       | -a-
          ipv4                  | 10.0.0.1             | 10.0.0.256
          ipv6                  | ::1                  | :::1
          uri                   | https://example.com  | example.com
          uri-reference         | ../a                 | a b
          iri                   | https://example.com/é | é
          iri-reference         | é                    | a b
          uri-template          | /a/{b}               | /a/{b
          uuid                  | 123e4567-e89b-12d3-a456-426614174000 | 123e4567
          json-pointer          | /a                   | a
          relative-json-pointer | 0/a                  | /a
          regex                 | a+                   | a(
          """)
  void enforcesAFormatInEveryDraft(String format, String accepted, String rejected) {
    for (String draft : new String[] {"", "D4,", "D6,", "D7,", "D19,"}) {
      acceptsAValueAndRejectsANearMiss(
          "{" + draft + "'format':'" + format + "'}", "'" + accepted + "'", "'" + rejected + "'");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'propertyNames':{'patern':'a'}}             | Did you mean "pattern"?
          {'properties':{'a':{'min':1}}}               | unknown keyword "min"
          {'name':{'type':'string'}}                   | unknown keyword "name"
          {'type':'string','nullable':true}            | Allow null
          {'contentMediaType':'application/json'}      | unknown keyword
          {'format':'datetime'}                        | Did you mean "date-time"?
          {D7,'prefixItems':[{}]}                      | from another draft
          {D7,'unevaluatedProperties':false}           | from another draft
          {D7,'dependentRequired':{}}                  | from another draft
          {D7,'contains':{},'minContains':2}           | from another draft
          {D4,'const':1}                               | from another draft
          {D6,'if':{},'then':false}                    | from another draft
          {'additionalItems':false}                    | "additionalItems"
          {D7,'items':{},'additionalItems':false}      | without a list
          {D7,'$ref':'#/definitions/a','minimum':1,'definitions':{'a':{}}} | beside "$ref"
          {'then':false}                               | without "if"
          {'type':'array','minLength':1}               | only to the type string
          {'multipleOf':1e-400}                        | below 1e-300
          {'$schema':'https://example.com/mine'}       | not a usable
          {'items':{D7}}                               | different drafts
          {D7,'$defs':{'a':{'required':true}}}         | not a usable
          {'properties':{'a':{'$ref':'#/$defs/gone'}}} | not a usable
          {'properties':{'a':{'$ref':'other.json'}}}   | not a usable
          {'properties':{'a':{'pattern':'('}}}         | never closed
          {'patternProperties':{'(':{}}}               | never closed
          {'$ref':'#'}                                 | without end
          """)
  void refusesWhatWouldCheckNothing(String schema, String expected) {
    assertThat(SchemaValidation.faults(json(schema)).toString()).contains(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'type':'string','format':'date-time'}       | '2025-03-01T10:00:00' | 1
          {D7,'format':'date'}                         | '2025-03-01'          | 'March'
          {'type':'integer','format':'uint32'}         | 1                     | 1.00000000000000000001
          {'type':'string','nullable':true}            | 'a'                   | 1
          {'oneOf':[{'required':['k']}],'discriminator':{'propertyName':'k'}} | {'k':'a'} | {}
          {'items':{D7,'type':'string','minItems':1}}  | ['a']                 | [1]
          {'pattern':'^\\\\w+$'}                       | 'e'                   | 'é'
          {'pattern':'^a$'}                            | 'a'                   | 'a\\n'
          {'minLength':2}                              | 'e\u0301'             | 'é'
          """)
  void aToolsSchemaAsksNoMoreThanItsDraft(String schema, String accepted, String rejected) {
    assertThat(ToolSchema.faults(json(schema))).isEmpty();
    assertThat(ToolSchema.apply(json(schema).toString(), json(accepted)))
        .isInstanceOf(Verdict.Passed.class);
    assertThat(ToolSchema.apply(json(schema).toString(), json(rejected)))
        .isInstanceOf(Verdict.Failed.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'required':true}", "{'pattern':'('}", "{'$ref':'other.json'}"})
  void aToolsSchemaMustBeValid(String schema) {
    assertThat(ToolSchema.faults(json(schema)).toString()).contains("not a usable");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'string','format':'int32','nullable':true}",
        "{D7,'type':'string','format':'int32','prefixItems':[{}]}",
        "{'type':'string','minItems':2,'then':false}"
      })
  void aStoredSchemaThatIsNowRefusedStillApplies(String schema) {
    assertThat(SchemaValidation.faults(json(schema))).isNotEmpty();
    assertThat(apply(schema, "'a'")).isInstanceOf(Verdict.Passed.class);
    assertThat(apply(schema, "1")).isInstanceOf(Verdict.Failed.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"100e2147483647", "-10e2147483647", "1e-2147483647", "1.5e2147483647"})
  void aNumberAtTheEndOfTheRangeGetsAVerdict(String number) {
    for (String schema :
        new String[] {"{'const':1}", "{'minimum':1,'maximum':2}", "{'type':'string'}"}) {
      assertThat(apply(schema, number)).as(schema).isInstanceOf(Verdict.Failed.class);
    }
    assertThat(apply("{'enum':[1]}", number)).isInstanceOf(Verdict.Errored.class);
    assertThat(apply("{'uniqueItems':true}", "[%1$s,%1$s]".formatted(number)))
        .isInstanceOf(Verdict.Failed.class);
  }

  @Test
  void whatCannotBeDecidedIsAnError() {
    assertThat(apply("{'multipleOf':3}", "1e999999999")).isInstanceOf(Verdict.Errored.class);
    assertThat(apply("{'not':{'pattern':'(a+)+\\\\1$'}}", "'" + "a".repeat(5000) + "!'"))
        .isInstanceOf(Verdict.Errored.class);
  }
}

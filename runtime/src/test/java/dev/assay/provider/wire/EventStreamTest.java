package dev.assay.provider.wire;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ContainerNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.assay.value.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** However a server cuts a reply up, the same message comes of it, and a cut one never passes. */
class EventStreamTest {
  private static final String TEXT = "Ahoy, 你好 😀\n\ndata: {\"a\": 1}\r\n[DONE] ";
  private static final String THOUGHT = "Hmm, {so} be it.";
  private static final String ARGUMENTS = "{\"path\":\"{a}\",\"more\":{\"n\":1.50}}";

  /** One reply with reasoning, text and two calls. */
  enum Api {
    ANTHROPIC(new AnthropicMessages()) {
      @Override
      List<String> events(Random random) {
        var events =
            new ArrayList<>(
                List.of(
                    "{'type':'message_start','message':{'model':'m','usage':{'input_tokens':100,'output_tokens':1}}}",
                    "{'type':'ping'}"));
        String start = "{'type':'content_block_start','index':%d,'content_block':%s}";
        String delta = "{'type':'content_block_delta','index':%d,'delta':{'%s':@}}";
        for (int i = 0; i < 2; i++) {
          events.add(start.formatted(i, "{'type':'thinking','thinking':'','signature':''}"));
          events.addAll(cut(delta.formatted(i, "thinking"), i == 0 ? THOUGHT : "", random));
          events.add(fill(delta.formatted(i, "signature"), "S" + i));
        }
        events.add(start.formatted(2, "{'type':'text','text':''}"));
        events.addAll(cut(delta.formatted(2, "text"), TEXT, random));
        events.add(start.formatted(3, "{'type':'tool_use','id':'a','name':'read','input':{}}"));
        events.addAll(cut(delta.formatted(3, "partial_json"), ARGUMENTS, random));
        events.add(start.formatted(4, "{'type':'text','text':''}"));
        events.add(start.formatted(5, "{'type':'tool_use','id':'b','name':'list','input':{}}"));
        events.add(fill(delta.formatted(5, "partial_json"), ""));
        events.add(
            "{'type':'message_delta','delta':{'stop_reason':'tool_use'},'usage':{'input_tokens':null,'output_tokens':20}}");
        return events;
      }

      @Override
      String sentBack() {
        return fill(
            "[{'role':'assistant','content':[{'type':'thinking','thinking':@,'signature':'S0'},{'type':'thinking','thinking':'','signature':'S1'},{'type':'text','text':@},{'type':'tool_use','id':'a','name':'read','input':"
                + ARGUMENTS
                + "},{'type':'tool_use','id':'b','name':'list','input':{}}]}]",
            THOUGHT,
            TEXT);
      }
    },
    CHAT(new ChatCompletions(false)) {
      @Override
      List<String> events(Random random) {
        String delta = "{'model':'m','usage':null,'choices':[{'finish_reason':null,'delta':%s}]}";
        var events =
            new ArrayList<>(List.of("{'model':'','choices':[],'prompt_filter_results':[]}"));
        events.addAll(
            cut(
                delta.formatted(
                    "{'role':'assistant','content':null,'channel':'analysis','reasoning_content':@,'reasoning_details':[{'type':'reasoning.text','index':0,'text':@}]}"),
                THOUGHT,
                random));
        events.add(
            delta.formatted(
                "{'reasoning_details':[{'type':'reasoning.text','index':0,'signature':'S0'},{'type':'reasoning.encrypted','data':'E1'},{'type':'reasoning.encrypted','data':'E2'}]}"));
        events.addAll(
            cut(
                delta.formatted("{'content':@,'tool_calls':null,'reasoning_details':[]}"),
                TEXT,
                random));
        events.add(
            delta.formatted(
                "{'tool_calls':[{'index':0,'id':'a','type':'function','function':{'name':'read','arguments':''},'extra_content':{'google':{'thought_signature':'G'}}},{'index':1,'id':'b','function':{'name':'list'}}]}"));
        events.addAll(
            cut(
                delta.formatted(
                    "{'tool_calls':[{'index':0,'id':'','function':{'name':'','arguments':@}}]}"),
                ARGUMENTS,
                random));
        events.add(
            "{'choices':[{'delta':{},'finish_reason':'tool_calls'}],'usage':{'prompt_tokens':100,'completion_tokens':20}}");
        return events;
      }

      @Override
      String sentBack() {
        return fill(
            "[{'role':'assistant','content':@,'reasoning_content':@,'reasoning_details':[{'type':'reasoning.text','index':0,'text':@,'signature':'S0'},{'type':'reasoning.encrypted','data':'E1'},{'type':'reasoning.encrypted','data':'E2'}],'tool_calls':[{'id':'a','type':'function','function':{'name':'read','arguments':@},'extra_content':{'google':{'thought_signature':'G'}}},{'id':'b','type':'function','function':{'name':'list','arguments':'{}'}}]}]",
            TEXT,
            THOUGHT,
            THOUGHT,
            ARGUMENTS);
      }
    },
    RESPONSES(new OpenAiResponses(false)) {
      @Override
      List<String> events(Random random) {
        var events =
            new ArrayList<>(
                List.of(
                    "{'type':'response.created','response':{'status':'in_progress','output':[],'error':null}}"));
        events.addAll(cut("{'type':'response.output_text.delta','delta':@}", TEXT, random));
        json(sentBack())
            .forEach(
                item ->
                    events.add(
                        "{'type':'response.output_item.done','output_index':"
                            + events.size()
                            + ",'item':"
                            + item
                            + "}"));
        events.add(
            "{'type':'response.completed','response':{'status':'completed','model':'m','usage':{'input_tokens':100,'output_tokens':20},'output':"
                + (random.nextBoolean() ? sentBack() : "[]")
                + "}}");
        return events;
      }

      @Override
      String sentBack() {
        return fill(
            "[{'type':'reasoning','id':'r','summary':[],'encrypted_content':'E'},{'type':'message','phase':'commentary','content':[{'type':'output_text','text':'Looking.'}]},{'type':'message','phase':'final_answer','content':[{'type':'output_text','text':@}]},{'type':'function_call','call_id':'a','name':'read','arguments':@},{'type':'function_call','call_id':'b','name':'list','arguments':''}]",
            TEXT,
            ARGUMENTS);
      }
    },
    GOOGLE(new GoogleContents()) {
      @Override
      List<String> events(Random random) {
        String chunk =
            "{'modelVersion':'m','usageMetadata':{'promptTokenCount':100},'candidates':[{'content':{'parts':[%s]}}]}";
        var events =
            new ArrayList<>(cut(chunk.formatted("{'text':@,'thought':true}"), THOUGHT, random));
        events.addAll(cut(chunk.formatted("{'text':@}"), TEXT, random));
        events.add(
            chunk.formatted(
                "{'text':'','thoughtSignature':'S0'},{'functionCall':{'id':'a','name':'read','args':"
                    + ARGUMENTS
                    + "},'thoughtSignature':'S1'}"));
        events.add(chunk.formatted("{'functionCall':{'id':'b','name':'list'}}"));
        events.add(
            "{'usageMetadata':{'promptTokenCount':100,'candidatesTokenCount':5,'thoughtsTokenCount':15},'candidates':[{'content':{'parts':[{'text':''}]},'finishReason':'STOP'}]}");
        return events;
      }

      @Override
      String sentBack() {
        return fill(
            "[{'role':'model','parts':[{'text':@,'thought':true},{'text':@},{'text':'','thoughtSignature':'S0'},{'functionCall':{'id':'a','name':'read','args':"
                + ARGUMENTS
                + "},'thoughtSignature':'S1'},{'functionCall':{'id':'b','name':'list'}}]}]",
            THOUGHT,
            TEXT);
      }
    };

    @SuppressWarnings("ImmutableEnumChecker") // A format has no state.
    final WireFormat format;

    Api(WireFormat format) {
      this.format = format;
    }

    abstract List<String> events(Random random);

    abstract String sentBack();
  }

  @Property(tries = 200, seed = "1")
  void anyCuttingAndFramingGivesTheSameReply(@ForAll Api api, @ForAll Random random) {
    EventStream.Assembled stream = EventStream.read(framed(api.events(random), random), api.format);
    Reply reply = api.format.read(stream.reply());
    assertThat(stream.finished()).isTrue();
    assertThat(Json.array().addAll(reply.messages())).isEqualTo(json(api.sentBack()));
    assertThat(reply.finish()).isEqualTo(Reply.Finish.NORMAL);
    assertThat(reply.texts().getLast()).isEqualTo(TEXT);
    assertThat(reply.calls())
        .containsExactly(new ToolUse("a", "read", ARGUMENTS), new ToolUse("b", "list", "{}"));
    assertThat(List.of(reply.model(), reply.usage().tokens())).containsExactly("m", 120L);
  }

  @Property(tries = 200, seed = "1")
  void aStreamThatIsCutOrLosesAnEventIsNotFinished(@ForAll Api api, @ForAll Random random) {
    List<String> events = api.events(random);
    String whole = framed(events, random);
    EventStream.Assembled cut =
        EventStream.read(whole.substring(0, random.nextInt(whole.lastIndexOf('}'))), api.format);
    assertThat(cut != null && cut.finished()).isFalse();

    String garbled =
        "data: "
            + json(events.getFirst())
            + "\n\ndata: {\"text\":\"lo\n\n"
            + whole.replace("\uFEFF", "");
    assertThat(EventStream.read(garbled, api.format).finished()).isFalse();
  }

  @Property(tries = 600, seed = "1")
  void valuesOfTheWrongTypeThrowNothing(@ForAll Api api, @ForAll Random random) {
    List<String> events =
        api.events(random).stream().map(event -> damaged(json(event), random).toString()).toList();
    JsonNode reply = EventStream.read(framed(events, random), api.format).reply();
    assertThat(api.format.read(damaged(reply, random)).finish()).isNotNull();
  }

  @ParameterizedTest
  @EnumSource
  void aLongReplyIsAssembledWhole(Api api) {
    var events = new ArrayList<>(api.events(new Random(1)));
    String piece =
        switch (api) {
          case ANTHROPIC -> "{'type':'content_block_delta','index':2,'delta':{'text':'word '}}";
          case CHAT -> "{'choices':[{'delta':{'content':'word '}}]}";
          case RESPONSES -> "{'type':'response.output_text.delta','delta':'word '}";
          case GOOGLE -> "{'candidates':[{'content':{'parts':[{'text':'word '}]}}]}";
        };
    events.removeLast();
    String body =
        framed(events, new Random(1)) + "\n\n" + ("data: " + json(piece) + "\n\n").repeat(20_000);
    assertThat(api.format.read(EventStream.read(body, api.format).reply()).texts().getLast())
        .isEqualTo(TEXT + "word ".repeat(20_000));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          no index              | {'id':'a','function':{'name':'x','arguments':'{}'}};{'id':'b','function':{'name':'x','arguments':'{'}};{'function':{'arguments':'}'}} | x{} x{}
          one index for all     | {'index':0,'id':'a','function':{'name':'x','arguments':'{}'}};{'index':0,'id':'b','function':{'name':'y','arguments':'{}'}} | x{} y{}
          neither index nor id  | {'id':'','function':{'name':'x','arguments':'{}'}};{'id':'','function':{'name':'x','arguments':'{}'}} | x{} x{}
          one id for all        | {'index':0,'id':'a','function':{'name':'x'}};{'index':1,'id':'a','function':{'name':'y'}} | x{} y{}
          a new id in each      | {'index':0,'id':'a','function':{'name':'x','arguments':'{'}};{'index':0,'id':'b','function':{'arguments':'}'}} | x{}
          the name in each      | {'index':0,'function':{'name':'x','arguments':'{'}};{'index':0,'function':{'name':'x','arguments':'}'}} | x{}
          arguments as an object | {'index':0,'function':{'name':'x','arguments':{'n':1}}} | x{'n':1}
          an empty object first | {'index':0,'id':'a','function':{'name':'x','arguments':'{}'}};{'index':0,'function':{'arguments':'{ }'}} | x{ }
          """)
  void callsAreToldApartHoweverAServerNumbersThem(String quirk, String pieces, String calls) {
    Reply reply =
        chat(Arrays.stream(pieces.split(";", -1)).map(piece -> "{'tool_calls':[" + piece + "]}"));
    assertThat(
            reply.calls().stream()
                .map(call -> call.name() + call.arguments())
                .collect(joining(" ")))
        .as(quirk)
        .isEqualTo(calls.replace('\'', '"'));
    assertThat(reply.messages().getFirst().path("tool_calls").findValuesAsText("id"))
        .doesNotContain("")
        .isEqualTo(reply.calls().stream().map(ToolUse::id).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {'content':[{'type':'thinking','thinking':[{'type':'text','text':'A'}]}]};{'content':[{'type':'thinking','thinking':[{'type':'text','text':'B'}]}]};{'content':'H'};{'content':'i'} | 'content':[{'type':'thinking','thinking':[{'type':'text','text':'AB'}]},{'type':'text','text':'Hi'}]
          {'thinking_blocks':[{'type':'thinking','thinking':'A','signature':''}]};{'thinking_blocks':[{'type':'thinking','thinking':'A','signature':'S'}]};{'thinking_blocks':[{'type':'thinking','thinking':'','signature':'T'}]};{'content':'Hi'} | 'content':'Hi','thinking_blocks':[{'type':'thinking','thinking':'A','signature':'S'},{'type':'thinking','thinking':'','signature':'T'}]
          {'reasoning_content':'','refusal':null,'annotations':[]};{'role':'','content':'Hi'} | 'content':'Hi','reasoning_content':''
          """)
  void reasoningGoesBackInEachServersOwnForm(String deltas, String sentBack) {
    Reply reply = chat(Arrays.stream(deltas.split(";", -1)));
    assertThat(reply.texts()).containsExactly("Hi");
    assertThat(reply.messages()).containsExactly(json("{'role':'assistant'," + sentBack + "}"));
  }

  /** The stream has no finish reason, as on some servers. */
  private static Reply chat(Stream<String> deltas) {
    String body =
        deltas
            .map(delta -> "data: " + json("{'choices':[{'delta':" + delta + "}]}") + "\n\n")
            .collect(joining());
    EventStream.Assembled stream = EventStream.read(body + "data: [DONE]", Api.CHAT.format);
    assertThat(stream.finished()).isTrue();
    return Api.CHAT.format.read(stream.reply());
  }

  private static String framed(List<String> events, Random random) {
    String end = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
    String data = random.nextBoolean() ? "data: " : "data:";
    String between =
        List.of(
                "",
                end,
                end + ": keep-alive" + end + end + "event: x" + end,
                end + data + "ping" + end + end)
            .get(random.nextInt(4));
    boolean manyLines = random.nextInt(4) == 0;
    return (random.nextBoolean() ? "\uFEFF" : "")
        + events.stream()
            .map(event -> manyLines ? json(event).toPrettyString() : json(event).toString())
            .map(event -> data + event.replace("\n", end + data))
            .collect(joining(end + between));
  }

  /** Events that each have a piece of the text in place of every {@code @}. */
  private static List<String> cut(String template, String text, Random random) {
    var events = new ArrayList<String>();
    for (int from = 0, to; from < text.length(); from = to) {
      to = Math.min(text.length(), from + random.nextInt(8));
      events.add(template.replace("@", TextNode.valueOf(text.substring(from, to)).toString()));
    }
    return events;
  }

  private static String fill(String template, String... texts) {
    String filled = template;
    for (String text : texts) {
      int at = filled.indexOf('@');
      filled = filled.substring(0, at) + TextNode.valueOf(text) + filled.substring(at + 1);
    }
    return filled;
  }

  private static JsonNode damaged(JsonNode node, Random random) {
    if (node instanceof ObjectNode object) {
      object.properties().stream()
          .filter(_ -> random.nextInt(12) == 0)
          .forEach(
              entry ->
                  entry.setValue(json("[null,7,'x',[],{},[7,{}],true]").get(random.nextInt(7))));
    }
    if (node instanceof ContainerNode) {
      node.forEach(child -> damaged(child, random));
    }
    return node;
  }

  static JsonNode json(String text) {
    JsonNode node = Json.parseOrMissing(text.replace('\'', '"'));
    assertThat(node.isMissingNode()).as(text).isFalse();
    return node;
  }
}

package dev.assay.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.attempt.SimulatorLog;
import dev.assay.suite.Simulation;
import dev.assay.value.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

class SimulatorTest {
  private static Simulator answering(String when) throws IOException {
    var reply = new Simulation.Reply(when, null, null, "paid {{input.sum}}", "", 0);
    var tool = new Simulation.Tool("pay", "Pays.", "{\"type\":\"object\"}", false, List.of(reply));
    return new Simulator(new Simulation(List.of(tool), null, List.of()), null);
  }

  @Test
  void numbersArriveOverMcpAsTheyWereWritten() throws Exception {
    try (Simulator simulator = answering("{\"sum\":0.10000000000000000001}");
        HttpClient client = HttpClient.newHttpClient()) {
      for (String sum : List.of("0.100000000000000000010", "0.1", "1e400")) {
        String call =
            """
            {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay","arguments":{"sum":%s}}}
            """
                .formatted(sum);
        client.send(
            HttpRequest.newBuilder(URI.create(simulator.url()))
                .POST(HttpRequest.BodyPublishers.ofString(call))
                .build(),
            HttpResponse.BodyHandlers.discarding());
      }
      List<SimulatorLog.Entry> calls = simulator.log().calls();
      assertThat(calls)
          .extracting(SimulatorLog.Entry::result)
          .containsExactly(
              SimulatorLog.Result.OK, SimulatorLog.Result.FAILED, SimulatorLog.Result.FAILED);
      assertThat(calls.getFirst().output()).isEqualTo("paid 0.100000000000000000010");
      assertThat(calls.getLast().arguments()).isEqualTo("{\"sum\":1e400}");
    }
  }

  @Test
  void aFormatDoesNotKeepACallFromItsTool() throws Exception {
    var reply = new Simulation.Reply(null, null, null, "booked", "", 0);
    String schema = "{\"properties\":{\"at\":{\"format\":\"date-time\"}}}";
    var tool = new Simulation.Tool("book", "Books.", schema, false, List.of(reply));
    try (var simulator = new Simulator(new Simulation(List.of(tool), null, List.of()), null)) {
      assertThat(simulator.call("book", Json.object().put("at", "2025-03-01T10:00:00")).output())
          .isEqualTo("booked");
    }
  }

  @Test
  void aPatternThatRunsOutOfStepsIsABreakdown() throws Exception {
    try (Simulator simulator = answering("{\"sum\":{\"matches\":\"(1+)+\\\\1$\"}}")) {
      simulator.call("pay", Json.object().put("sum", "1".repeat(5000) + "!"));
      assertThat(simulator.log().breakdown()).contains("too many steps");
    }
  }
}

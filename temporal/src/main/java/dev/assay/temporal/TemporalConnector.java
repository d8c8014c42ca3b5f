package dev.assay.temporal;

import static java.util.Objects.requireNonNullElse;

import dev.assay.dispatch.Cluster;
import dev.assay.value.ProblemException;
import io.grpc.StatusRuntimeException;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.envconfig.ClientConfigProfile;
import io.temporal.envconfig.LoadClientConfigProfileOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;

/** Connects as Temporal's own tools do, from the {@code TEMPORAL_*} variables. */
public final class TemporalConnector implements Cluster.Connector {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** For {@link java.util.ServiceLoader}. */
  public TemporalConnector() {}

  @Override
  public Cluster connect(String address, String queue, Map<String, String> variables) {
    // gRPC and Netty log stack traces of what they recover from. Failures reach us as exceptions.
    LogManager.getLogManager().reset();
    WorkflowClient client = client(address, variables);
    String namespace = client.getOptions().getNamespace();
    try {
      client
          .getWorkflowServiceStubs()
          .blockingStub()
          .withDeadlineAfter(PATIENCE.toSeconds(), TimeUnit.SECONDS)
          .describeNamespace(DescribeNamespaceRequest.newBuilder().setNamespace(namespace).build());
    } catch (StatusRuntimeException e) {
      client.getWorkflowServiceStubs().shutdownNow();
      throw new ProblemException(
          "the Temporal server at " + address + " cannot be used: " + describe(e),
          switch (e.getStatus().getCode()) {
            case NOT_FOUND -> "Set TEMPORAL_NAMESPACE to one that it has.";
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                "Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE.";
            default ->
                "Check the address and the TEMPORAL_TLS variables. `temporal server start-dev`"
                    + " starts a server to try.";
          });
    }
    return new TemporalCluster(client, queue);
  }

  private static WorkflowClient client(String address, Map<String, String> variables) {
    var settings = new HashMap<>(variables);
    settings.values().removeIf(String::isEmpty);
    settings.put("TEMPORAL_ADDRESS", address);
    try {
      ClientConfigProfile profile =
          ClientConfigProfile.load(
              LoadClientConfigProfileOptions.newBuilder()
                  .setDisableFile(true)
                  .setEnvOverrides(settings)
                  .build());
      return WorkflowClient.newInstance(
          WorkflowServiceStubs.newServiceStubs(profile.toWorkflowServiceStubsOptions()),
          profile.toWorkflowClientOptions());
    } catch (IOException | RuntimeException e) {
      throw new ProblemException(
          "the TEMPORAL_ variables cannot be used: " + describe(e),
          "Certificates and keys are PEM files, and the key is PKCS #8.");
    }
  }

  /** The innermost cause is the one that says what to correct. */
  static String describe(Throwable failure) {
    return failure.getCause() != null
        ? describe(failure.getCause())
        : requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
            .replaceFirst("^finishConnect\\(\\.\\.\\) failed: ", "")
            .replaceFirst("^not an SSL/TLS record: .*", "it does not speak TLS");
  }
}

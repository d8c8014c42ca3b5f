package dev.assay.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.testing.Outside;
import dev.assay.testing.Slow;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** Temporal's development server has no TLS, so a gRPC server that refuses every call stands in. */
@Slow
class TlsTest extends ProjectTest {
  private static final String KEY = "dummy-temporal-key";

  private final Set<String> authorizations = ConcurrentHashMap.newKeySet();

  @Test
  void theKeyIsSentOnlyOverTlsToATrustedServer() throws Exception {
    Path certificate = project.root.resolve("certificate.pem");
    Path key = project.root.resolve("key.pem");
    assertThat(
            project
                .launch(
                    List.of(
                        Outside.program("openssl").toString(),
                        "req",
                        "-x509",
                        "-newkey",
                        "rsa:2048",
                        "-nodes",
                        "-subj",
                        "/CN=test",
                        "-addext",
                        "subjectAltName=IP:127.0.0.1",
                        "-keyout",
                        key.toString(),
                        "-out",
                        certificate.toString()))
                .waitFor())
        .isZero();
    Server server =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                TlsServerCredentials.newBuilder()
                    .keyManager(certificate.toFile(), key.toFile())
                    .trustManager(certificate.toFile())
                    .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE)
                    .build())
            .addService(new WorkflowServiceGrpc.WorkflowServiceImplBase() {})
            .intercept(
                new ServerInterceptor() {
                  @Override
                  public <Q, R> ServerCall.Listener<Q> interceptCall(
                      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
                    authorizations.add(
                        String.valueOf(
                            headers.get(
                                Metadata.Key.of(
                                    "authorization", Metadata.ASCII_STRING_MARSHALLER))));
                    call.close(
                        Status.UNAUTHENTICATED.withDescription("unknown key"), new Metadata());
                    return new ServerCall.Listener<>() {};
                  }
                })
            .build()
            .start();
    try {
      String[] worker = {"worker", "--temporal", "127.0.0.1:" + server.getPort()};
      project.env.putAll(
          Map.of(
              "TEMPORAL_API_KEY",
              KEY,
              "TEMPORAL_TLS_CLIENT_CERT_PATH",
              certificate.toString(),
              "TEMPORAL_TLS_CLIENT_KEY_PATH",
              key.toString()));
      assertThat(project.assay(worker).exits(2).err()).contains("certification path");
      assertThat(authorizations).isEmpty();

      project.env.put("TEMPORAL_TLS_SERVER_CA_CERT_PATH", certificate.toString());
      assertThat(project.assay(worker).exits(2).err())
          .contains("unknown key", "Check TEMPORAL_API_KEY")
          .doesNotContain(KEY);
      assertThat(authorizations).containsExactly("Bearer " + KEY);

      project.env.put("TEMPORAL_TLS_CLIENT_KEY_PATH", "absent.pem");
      assertThat(project.assay(worker).exits(2).err()).contains("absent.pem");
    } finally {
      server.shutdownNow();
    }
  }
}

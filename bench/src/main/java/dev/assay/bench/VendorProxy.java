package dev.assay.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * An HTTPS proxy on loopback that poses as the vendors' hosts, and hands everything to one port
 * there. Assay sends some keys only to a vendor's own address.
 */
final class VendorProxy implements AutoCloseable {
  private static final String CERTIFICATE =
      """
      store='-keystore proxy.p12 -storepass secret'
      "$0" -genkeypair $store -keyalg EC -dname CN=mock \\
        -ext san=dns:api.anthropic.com,dns:api.openai.com,dns:generativelanguage.googleapis.com &&
      "$0" -exportcert $store -rfc -file proxy.pem
      """;

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final SSLContext tls = SSLContext.getInstance("TLS");
  private final Path folder;

  VendorProxy(Shell shell, int port)
      throws IOException, InterruptedException, GeneralSecurityException {
    folder = shell.folder;
    shell.run(Map.of(), "sh", "-c", CERTIFICATE, System.getProperty("java.home") + "/bin/keytool");
    char[] password = "secret".toCharArray();
    var keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(folder.resolve("proxy.p12").toFile(), password), password);
    tls.init(keys.getKeyManagers(), null, null);
    // Each of these tasks ends with an exception when its socket is closed.
    var _ =
        threads.submit(
            () -> {
              while (true) {
                Socket client = listener.accept();
                var _ = threads.submit(() -> tunnel(client, port));
              }
            });
  }

  /** The variables that send Assay here. */
  Map<String, String> variables() {
    return Map.of(
        "HTTPS_PROXY",
        "http://127.0.0.1:" + listener.getLocalPort(),
        "SSL_CERT_FILE",
        folder.resolve("proxy.pem").toString());
  }

  private long tunnel(Socket client, int port) throws IOException {
    // The client sends nothing after its CONNECT until that is answered.
    var _ =
        new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
            .lines()
            .anyMatch(String::isEmpty);
    client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
    try (Socket secure = tls.getSocketFactory().createSocket(client, null, true);
        var mock = new Socket(InetAddress.getLoopbackAddress(), port)) {
      var _ = threads.submit(() -> mock.getInputStream().transferTo(secure.getOutputStream()));
      return secure.getInputStream().transferTo(mock.getOutputStream());
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}

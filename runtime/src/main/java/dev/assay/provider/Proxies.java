package dev.assay.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.value.PercentEncoding;
import dev.assay.value.Problem;
import dev.assay.value.ProxyAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses the proxy for a request from the usual variables. */
final class Proxies extends ProxySelector {
  private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

  private final Function<String, Optional<String>> variables;
  private final ProxyExemptions exemptions;
  private final Map<String, Optional<Setting>> byScheme = new ConcurrentHashMap<>();

  Proxies(Function<String, Optional<String>> variables) {
    this.variables = variables;
    exemptions = new ProxyExemptions(setting("no_proxy").map(Setting::value).orElse(""));
    // By default the JDK drops a Basic login from CONNECT. It reads this once, on its first use.
    if (settingFor("https").flatMap(Setting::authorization).isPresent()) {
      System.getProperties().putIfAbsent(TUNNEL_SCHEMES, "");
    }
  }

  /** One variable. Its value may hold a password. */
  record Setting(String name, String value) {
    /** The value of the Proxy-Authorization header, if there is a login. */
    Optional<String> authorization() {
      return ProxyAddress.login(value)
          .map(login -> PercentEncoding.decode(login.contains(":") ? login : login + ":"))
          .map(login -> "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }

    Optional<Problem> problem() {
      ProxyAddress address = ProxyAddress.parse(value).orElse(null);
      if (address == null) {
        return Optional.of(ProxyAddress.malformed(name));
      }
      return address.scheme().equals("http")
          ? Optional.empty()
          : Optional.of(
              Problem.error(
                  null,
                  name
                      + " starts with "
                      + address.scheme()
                      + "://, which Assay cannot speak to a proxy",
                  "Give the proxy's http:// address, which also carries HTTPS, or list the server"
                      + " in NO_PROXY."));
    }
  }

  /** The variable that decides the way to this address; empty if the way is direct. */
  Optional<Setting> settingFor(URI uri) {
    return settingFor(String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT))
        .filter(_ -> !exemptions.cover(String.valueOf(uri.getHost()), port(uri)));
  }

  private Optional<Setting> settingFor(String scheme) {
    return byScheme.computeIfAbsent(
        scheme, _ -> setting(scheme + "_proxy").or(() -> setting("all_proxy")));
  }

  /** As in curl, the name in lower case comes first. */
  private Optional<Setting> setting(String lowerCase) {
    return Stream.of(lowerCase, lowerCase.toUpperCase(Locale.ROOT))
        .flatMap(name -> variables.apply(name).map(value -> new Setting(name, value)).stream())
        .filter(setting -> !setting.value.isBlank())
        .findFirst();
  }

  static int port(URI uri) {
    return uri.getPort() >= 0
        ? uri.getPort()
        : "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80;
  }

  @Override
  public List<Proxy> select(URI uri) {
    return List.of(
        settingFor(uri)
            .map(setting -> ProxyAddress.parse(setting.value).orElseThrow())
            .map(address -> InetSocketAddress.createUnresolved(address.host(), address.port()))
            .map(address -> new Proxy(Proxy.Type.HTTP, address))
            .orElse(Proxy.NO_PROXY));
  }

  @Override
  public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
}

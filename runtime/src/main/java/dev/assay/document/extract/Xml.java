package dev.assay.document.extract;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.xmlbeans.XmlObject;
import org.w3c.dom.NamedNodeMap;
import org.w3c.dom.Node;

/** An element of an Office file. Names are compared without their namespaces. */
record Xml(Node node) {
  static Xml of(XmlObject object) {
    return new Xml(object.getDomNode());
  }

  String name() {
    return String.valueOf(node.getLocalName());
  }

  List<Xml> children() {
    return nodes().filter(child -> child.getNodeType() == Node.ELEMENT_NODE).map(Xml::new).toList();
  }

  /** The first element along a path of names. */
  Optional<Xml> child(String... path) {
    Optional<Xml> found = Optional.of(this);
    for (String name : path) {
      found =
          found.flatMap(
              parent ->
                  parent.children().stream().filter(one -> one.name().equals(name)).findFirst());
    }
    return found;
  }

  /** The outermost elements of a name, at any depth. */
  Stream<Xml> all(String name) {
    return children().stream()
        .flatMap(child -> child.name().equals(name) ? Stream.of(child) : child.all(name));
  }

  /** Empty if there is no such attribute. */
  String attribute(String name) {
    NamedNodeMap all = node.getAttributes();
    return IntStream.range(0, all.getLength())
        .mapToObj(all::item)
        .filter(attribute -> name.equals(attribute.getLocalName()))
        .map(Node::getNodeValue)
        .findFirst()
        .orElse("");
  }

  /** The text that stands directly in it. */
  String text() {
    return nodes()
        .filter(
            child ->
                child.getNodeType() == Node.TEXT_NODE
                    || child.getNodeType() == Node.CDATA_SECTION_NODE)
        .map(Node::getNodeValue)
        .collect(joining());
  }

  private Stream<Node> nodes() {
    return Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNextSibling);
  }
}

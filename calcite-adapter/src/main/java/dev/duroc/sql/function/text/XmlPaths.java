package dev.duroc.sql.function.text;

import dev.duroc.diagnostic.Diagnostic;
import dev.duroc.diagnostic.ErrorCode;
import dev.duroc.sql.function.base.CompiledPatternCache;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathExpression;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathFactoryConfigurationException;
import javax.xml.xpath.XPathNodes;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Evaluates XPath 1.0 on an XML string. Reads nothing but that string: no external entities, DTDs
 * or JVM system properties.
 */
public final class XmlPaths {
  /** The JDK's parser and compiled paths are not thread-safe. */
  private static final ThreadLocal<XmlPaths> PER_THREAD = ThreadLocal.withInitial(XmlPaths::new);

  /**
   * XSLT functions that the JDK's XPath allows even in secure mode. One of them reads JVM system
   * properties.
   */
  private static final Pattern XSLT_FUNCTION =
      Pattern.compile("system-property|document-location|\\b(here|key)(?=\\s*\\()");

  private final DocumentBuilder parser;
  private final XPath compiler;
  private final CompiledPatternCache<String, XPathExpression> paths =
      new CompiledPatternCache<>(this::compile);

  private XmlPaths() {
    try {
      DocumentBuilderFactory parsers = DocumentBuilderFactory.newDefaultInstance();
      parsers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      parsers.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      parser = parsers.newDocumentBuilder();
      parser.setEntityResolver(
          (publicId, systemId) -> {
            throw new SAXException("it names an external entity, and those are never read");
          });
      parser.setErrorHandler(new DefaultHandler());
      XPathFactory compilers = XPathFactory.newDefaultInstance();
      compilers.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      compiler = compilers.newXPath();
      compiler.setXPathVariableResolver(name -> null);
    } catch (ParserConfigurationException | XPathFactoryConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T> T evaluate(String xml, String path, Class<T> type) {
    XmlPaths instance = PER_THREAD.get();
    try {
      return instance.paths.get(path).evaluateExpression(instance.parse(xml), type);
    } catch (XPathExpressionException e) {
      throw badPath(path, e);
    }
  }

  /**
   * The value of each text node or attribute that the path selects. As in Hive, elements have no
   * value.
   */
  public static List<String> values(String xml, String path) {
    List<String> values = new ArrayList<>();
    for (Node node : evaluate(xml, path, XPathNodes.class)) {
      if (node.getNodeValue() != null) {
        values.add(node.getNodeValue());
      }
    }
    return values;
  }

  private XPathExpression compile(String path) {
    Matcher xsltFunction = XSLT_FUNCTION.matcher(path);
    if (xsltFunction.find()) {
      throw failure("XPath 1.0 has no function `" + xsltFunction.group() + "`", null);
    }
    try {
      return compiler.compile(path);
    } catch (XPathExpressionException e) {
      throw badPath(path, e);
    }
  }

  private Document parse(String xml) {
    try {
      return parser.parse(new InputSource(new StringReader(xml)));
    } catch (SAXException | IOException e) {
      throw failure("cannot read this value as XML", e.getMessage());
    }
  }

  private static RuntimeException badPath(String path, XPathExpressionException problem) {
    Throwable cause = Objects.requireNonNullElse(problem.getCause(), problem);
    return failure("cannot use `" + path + "` as an XPath here", cause.getMessage());
  }

  private static RuntimeException failure(String summary, @Nullable String reason) {
    Diagnostic error = Diagnostic.error(ErrorCode.BAD_VALUE, summary);
    return (reason == null ? error : error.because(reason)).toException();
  }
}

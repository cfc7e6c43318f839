package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.TypeFamily.BIGINT;
import static dev.duroc.sql.function.base.TypeFamily.BOOLEAN;
import static dev.duroc.sql.function.base.TypeFamily.DOUBLE;
import static dev.duroc.sql.function.base.TypeFamily.INTEGER;
import static dev.duroc.sql.function.base.TypeFamily.TEXT;

import com.google.common.base.Splitter;
import dev.duroc.help.FunctionCategory;
import dev.duroc.sql.function.base.FunctionErrors;
import dev.duroc.sql.function.base.FunctionFamily;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hive's functions that extract a part of an XML document, a JSON document or a URL. None of them
 * fetches anything.
 */
public final class ExtractionFunctions {
  private ExtractionFunctions() {}

  public static FunctionFamily family() {
    FunctionFamily family =
        new FunctionFamily(ExtractionFunctions.class, FunctionCategory.DOCUMENTS);
    family
        .function("XPATH_STRING(xml, path)", "The first string that the path selects.")
        .implementedBy("xpathString", List.of(TEXT, TEXT), TEXT, MAY_BE_NULL)
        .example("XPATH_STRING('<a><b>x</b></a>', 'a/b')", "x");
    family
        .function("XPATH_BOOLEAN(xml, path)", "Whether the path selects anything.")
        .implementedBy("xpathBoolean", List.of(TEXT, TEXT), BOOLEAN)
        .example("XPATH_BOOLEAN('<a><b/></a>', 'a/b')", "true");
    family
        .function("XPATH_INT(xml, path)", "The integer that the path returns.")
        .orCalled("XPATH_SHORT")
        .implementedBy("xpathInt", List.of(TEXT, TEXT), INTEGER)
        .example("XPATH_INT('<a><b/><b/></a>', 'count(a/b)')", "2");
    family
        .function("XPATH_LONG(xml, path)", "The integer that the path returns, as a BIGINT.")
        .implementedBy("xpathLong", List.of(TEXT, TEXT), BIGINT)
        .example("XPATH_LONG('<a><b/><b/></a>', 'count(a/b)')", "2");
    family
        .function("XPATH_DOUBLE(xml, path)", "The number that the path returns.")
        .orCalled("XPATH_FLOAT", "XPATH_NUMBER")
        .implementedBy("xpathDouble", List.of(TEXT, TEXT), DOUBLE)
        .example("XPATH_DOUBLE('<a>1.5</a>', 'a')", "1.5");
    family
        .function("GET_JSON_OBJECT(json, path)", "The value that the path selects, as text.")
        .implementedBy("jsonPart", List.of(TEXT, TEXT), TEXT, MAY_BE_NULL)
        .example("GET_JSON_OBJECT('{\"pen\": 3}', '$.pen')", "3");
    family
        .function("PARSE_URL(url, part [, key])", "The HOST, PATH, QUERY or another part of a URL.")
        .implementedBy("urlPart", List.of(TEXT, TEXT), TEXT, MAY_BE_NULL)
        .implementedBy("urlParameter", List.of(TEXT, TEXT, TEXT), TEXT, MAY_BE_NULL)
        .example("PARSE_URL('https://example.com/pens?id=3', 'QUERY', 'id')", "3");
    return family;
  }

  public static @Nullable String xpathString(String xml, String path) {
    return xml.isEmpty() ? null : XmlPaths.evaluate(xml, path, String.class);
  }

  public static boolean xpathBoolean(String xml, String path) {
    return !xml.isEmpty() && XmlPaths.evaluate(xml, path, Boolean.class);
  }

  /** As in Hive, a non-numeric result is NaN here, and 0 in the integer variants. */
  public static double xpathDouble(String xml, String path) {
    return xml.isEmpty() ? Double.NaN : XmlPaths.evaluate(xml, path, Double.class);
  }

  public static long xpathLong(String xml, String path) {
    return (long) xpathDouble(xml, path);
  }

  public static int xpathInt(String xml, String path) {
    return (int) xpathDouble(xml, path);
  }

  public static @Nullable String jsonPart(String json, String path) {
    return JsonPaths.evaluate(json, path);
  }

  public static @Nullable String urlPart(String text, String part) {
    URL url;
    try {
      url = new URL(text);
    } catch (MalformedURLException e) {
      return null;
    }
    return switch (TextFunctions.upper(part)) {
      case "PROTOCOL" -> url.getProtocol();
      case "AUTHORITY" -> url.getAuthority();
      case "USERINFO" -> url.getUserInfo();
      case "HOST" -> url.getHost();
      case "FILE" -> url.getFile();
      case "PATH" -> url.getPath();
      case "QUERY" -> url.getQuery();
      case "REF" -> url.getRef();
      default ->
          throw FunctionErrors.badArgument(
              "a URL has a PROTOCOL, AUTHORITY, USERINFO, HOST, FILE, PATH, QUERY and REF, but no `"
                  + part
                  + "`");
    };
  }

  public static @Nullable String urlParameter(String text, String part, String name) {
    String query = part.equalsIgnoreCase("QUERY") ? urlPart(text, part) : null;
    return query == null
        ? null
        : Splitter.on('&')
            .splitToStream(query)
            .filter(parameter -> parameter.startsWith(name + "="))
            .map(parameter -> parameter.substring(name.length() + 1))
            .findFirst()
            .orElse(null);
  }
}

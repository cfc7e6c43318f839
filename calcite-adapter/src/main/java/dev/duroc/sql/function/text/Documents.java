package dev.duroc.sql.function.text;

import static dev.duroc.sql.function.base.Overload.Trait.MAY_BE_NULL;
import static dev.duroc.sql.function.base.ValueKind.BIGINT;
import static dev.duroc.sql.function.base.ValueKind.BOOLEAN;
import static dev.duroc.sql.function.base.ValueKind.DOUBLE;
import static dev.duroc.sql.function.base.ValueKind.INTEGER;
import static dev.duroc.sql.function.base.ValueKind.TEXT;

import com.google.common.base.Splitter;
import dev.duroc.sql.function.base.Failures;
import dev.duroc.sql.function.base.Overload;
import java.net.MalformedURLException;
import java.net.URL;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hive's functions that pick a part out of XML, JSON or a URL. None of them fetches anything. */
public final class Documents {
  private Documents() {}

  public static Overload.Family family() {
    Overload.Family family = new Overload.Family(Documents.class);
    family.add("XPATH_STRING", List.of(TEXT, TEXT), TEXT, "xpathString", MAY_BE_NULL);
    family.add("XPATH_BOOLEAN", List.of(TEXT, TEXT), BOOLEAN, "xpathBoolean");
    family.add("XPATH_INT", List.of(TEXT, TEXT), INTEGER, "xpathInt");
    family.add("XPATH_LONG", List.of(TEXT, TEXT), BIGINT, "xpathLong");
    family.add("XPATH_DOUBLE", List.of(TEXT, TEXT), DOUBLE, "xpathDouble");
    family.add("GET_JSON_OBJECT", List.of(TEXT, TEXT), TEXT, "jsonPart", MAY_BE_NULL);
    family.add("PARSE_URL", List.of(TEXT, TEXT), TEXT, "urlPart", MAY_BE_NULL);
    family.add("PARSE_URL", List.of(TEXT, TEXT, TEXT), TEXT, "urlParameter", MAY_BE_NULL);
    family.synonyms("XPATH_INT", "XPATH_SHORT");
    family.synonyms("XPATH_DOUBLE", "XPATH_FLOAT", "XPATH_NUMBER");
    return family;
  }

  public static @Nullable String xpathString(String xml, String path) {
    return xml.isEmpty() ? null : XmlPaths.evaluate(xml, path, String.class);
  }

  public static boolean xpathBoolean(String xml, String path) {
    return !xml.isEmpty() && XmlPaths.evaluate(xml, path, Boolean.class);
  }

  /** As in Hive, what is not a number is NaN here, and 0 as a whole number. */
  public static double xpathDouble(String xml, String path) {
    return xml.isEmpty() ? Double.NaN : XmlPaths.evaluate(xml, path, Double.class) + 0.0;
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
          throw Failures.badArgument(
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

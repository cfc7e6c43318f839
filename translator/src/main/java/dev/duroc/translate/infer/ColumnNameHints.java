package dev.duroc.translate.infer;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.duroc.translate.infer.TypeConstraint.Evidence;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the name of a column suggests about its type. */
final class ColumnNameHints {
  private static final ImmutableMap<Evidence, Pattern> PATTERNS =
      ImmutableMap.of(
          Evidence.TIMESTAMP,
          Pattern.compile(".*(time_?stamp|date_?time|_at)"),
          Evidence.DATE,
          Pattern.compile(".*date|date_.*|valid_(from|to|until)|.*ed_on|dob|birth_?day|born|hired"),
          Evidence.BOOLEAN,
          Pattern.compile("(is|has)_.*"),
          Evidence.TEXT,
          Pattern.compile(
              ".*(name|title|(?<!capa|velo|electri)city|country|email|address|description)"),
          Evidence.INTEGER,
          Pattern.compile(
              "(.*_)?(id|no|num|age|year|month|count|cnt|qty|quantity|stock|credits|rank|level|votes|mgr|season|episode|semester"
                  + "|medals?|pages|copies|seats|goals|wins|losses|views|likes|units|slots|visits|days|pupils|students)"
                  + "|.{1,8}(id|no|key)(?<!paid|void|valid|casino)|(num|no_of|number_of|count|seats|units)_(?!.*(price|cost)).*"),
          Evidence.FRACTION,
          Pattern.compile(
              ".*(price|cost|amount|salary|sal|comm|commission|wage|pay|total|rate|rating|score|gpa|balance|budget|revenue|sales|profit|weight|height|discount|tax|bonus|population|area"
                  + "|elevation|altitude|depth|length|width|size|distance|duration|speed|temperature|capacity|points|marks|hours|minutes|seconds|income|fees?|percent(age)?|pct|volume"
                  + "|charge|expense|expenditure|spend|fare|rent|cash|ratio|runtime|mileage|latitude|longitude|average|avg)"
                  + "|(price|cost|amount|salary|total|avg|average|percent|distance)_(?!.*(id|name|date|type|code)$).*"));

  /**
   * The names of labels, which are text or codes. They say nothing against how a query uses them.
   */
  private static final Pattern LABEL =
      Pattern.compile(
          ".*(type|status|state|code|category|class|group|gender|sex|job|role|position|department|dept|loc|location|region|district|continent|town|street|place|zip|phone|tel|_number"
              + "|genre|artist|author|publisher|director|model|brand|manufacturer|company|team|subject|topic|course|colou?r|language|currency|product|item|customer|owner|range|airport"
              + "|text|comments?|details|notes?|(?<!run)time|day|when)");

  private ColumnNameHints() {}

  static Set<Evidence> evidence(String name) {
    Set<Evidence> kinds = EnumSet.noneOf(Evidence.class);
    // Oracle's sample schema, which most of its courses use, has these as text.
    if (name.matches("(?i)(job|country)_id")) {
      kinds.add(Evidence.TEXT);
    }
    kinds.addAll(
        Maps.filterValues(PATTERNS, names -> names != null && names.matcher(words(name)).matches())
            .keySet());
    return kinds;
  }

  static boolean isLabel(String name) {
    return LABEL.matcher(words(name)).matches();
  }

  private static String words(String name) {
    return name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})", "_")
        .replaceFirst("_?\\d+$", "")
        .toLowerCase(Locale.ROOT);
  }
}

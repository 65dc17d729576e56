package org.hpcsite.project;

import java.util.Map;
import org.hpcsite.project.smoke.Tolerance;
import org.hpcsite.project.smoke.ValueRule;
import org.hpcsite.project.smoke.ValueSource;
import org.hpcsite.yaml.Key;
import org.jspecify.annotations.Nullable;

/** A {@link ValueRule} as it is written. */
record ValueForm(
    String name,
    @Key("A regular expression whose one group is the value.") @Nullable String pattern,
    @Key("The value's path in a JSON file that the run writes, such as timing.max.")
        @Nullable String json,
    @Key("The file to read, in the run's folder. Default: the output, or the case's jsonFile.")
        @Nullable String file,
    @Key(value = "Which matches of the pattern count.", fallback = "same")
        ValueSource.Matches matches,
    @Key(value = "The rule across rank counts.", fallback = "none", form = ToleranceForm.class)
        Tolerance agree,
    @Key(
            value = "The rule across backends and revisions. Default: as agree.",
            form = ToleranceForm.class)
        @Nullable Tolerance acrossBackends,
    @Key("The known answer.") @Nullable String expect,
    @Key(
            value = "The distance allowed from the known answer.",
            fallback = "exact",
            form = ToleranceForm.class)
        Tolerance within,
    @Key("The least value allowed.") @Nullable Double min,
    @Key("The greatest value allowed.") @Nullable Double max,
    @Key("The least value for each SITE/BACKEND.") Map<String, Double> floor) {

  ValueRule rule(@Nullable String jsonFile) {
    ValueSource source =
        new ValueSource(pattern, json, file == null && json != null ? jsonFile : file, matches);
    return new ValueRule(
        name,
        source,
        agree,
        acrossBackends == null ? agree : acrossBackends,
        expect,
        within,
        min,
        max,
        floor);
  }
}

package org.hpcsite.engine.status;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.hpcsite.engine.certify.LiveStandings;
import org.hpcsite.engine.console.Console;
import org.hpcsite.engine.request.SiteSession;
import org.hpcsite.files.AtomicFiles;
import org.hpcsite.smoke.certificate.Standing;
import org.hpcsite.smoke.report.ReleaseTable;
import org.hpcsite.smoke.report.ReportPage;

/** The body of {@code hpc:report}. It only reads the store. */
public final class Report {
  private Report() {}

  /** Writes the table and the page into a folder. */
  public static void run(SiteSession session, Path folder, Console console) {
    List<Standing> standings = LiveStandings.of(session, console);
    Path table = folder.resolve("releases.md");
    Path page = folder.resolve("index.html");
    String subject =
        session.store().root() + ", as of " + Instant.now().truncatedTo(ChronoUnit.SECONDS);
    AtomicFiles.write(table, ReleaseTable.markdown(standings));
    AtomicFiles.write(page, ReportPage.html(subject, standings, List.of()));
    console.info("Table: " + table);
    console.info("Page:  " + page);
  }
}

package io.tagus.fe.server.console;

import com.google.common.html.HtmlEscapers;
import java.util.List;
import java.util.Locale;

/** Writes the console's HTML. All text goes through {@link #text}, and the page has no script. */
final class Page {
    private final StringBuilder links = new StringBuilder();
    private final StringBuilder sections = new StringBuilder();

    /** @param empty what to say if the grid has no rows */
    void add(String title, Grid grid, String empty) {
        StringBuilder table = new StringBuilder("<table>\n<tr>");
        grid.headings()
                .forEach(heading -> table.append("<th>").append(text(heading)).append("</th>"));
        for (List<Grid.Cell> row : grid.rows()) {
            table.append("</tr>\n<tr>");
            row.forEach(cell -> table.append("<td class=\"%s\">%s</td>"
                    .formatted(cell.look().name().toLowerCase(Locale.ROOT), text(cell.text()))));
        }
        section(title, grid.rows().isEmpty() ? paragraph(empty) : table + "</tr>\n</table>");
    }

    void add(String title, String note) {
        section(title, paragraph(note));
    }

    String html(String account, String style) {
        return """
                <!DOCTYPE html>
                <html lang="en">
                <head><meta name="viewport" content="width=device-width, initial-scale=1"><title>Tagus</title><style>%s</style></head>
                <body>
                <header><h1>Tagus</h1>%s<p>%s</p></header>
                %s</body>
                </html>
                """.formatted(style, links, text(account), sections);
    }

    private void section(String title, String body) {
        String id = title.toLowerCase(Locale.ROOT).replace(' ', '-');
        links.append("<a href=\"#%s\">%s</a>".formatted(text(id), text(title)));
        sections.append("<section id=\"%s\">\n<h2>%s</h2>\n%s\n</section>\n".formatted(text(id), text(title), body));
    }

    private static String paragraph(String words) {
        return "<p>" + text(words) + "</p>";
    }

    private static String text(String text) {
        return HtmlEscapers.htmlEscaper().escape(text);
    }
}

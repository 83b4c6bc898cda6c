package report

import (
	"cmp"

	"scopegate.io/scopegate/gates/text"
)

const (
	diffTableRows = 50
	diffCellBytes = 300
	// diffCommentBytes is where tables stop, to stay within the 65,536 characters of a GitHub comment.
	diffCommentBytes = 55_000
)

// Markdown is a Diff cut to the size of a pull request's comment. What it leaves out, it counts.
func (d *Diff) Markdown() string {
	var page diffPage
	page.paragraph("## Scope change\n\n**%s**", d.summary())
	var unchanged, unlisted int
	for _, s := range d.Scopes {
		switch {
		case s.Status == ScopeUnchanged:
			unchanged++
		case page.full():
			unlisted++
		default:
			page.scope(s)
		}
	}
	if unlisted > 0 {
		page.paragraph("Changed Scopes that do not fit here: %d. `-o text` lists all.", unlisted)
	}
	if unchanged > 0 {
		page.paragraph("Unchanged Scopes: %d.", unchanged)
	}
	if len(d.Flips) > 0 {
		page.paragraph("### Decisions that flip")
	}
	page.table([]string{"Object", "Old", "New", "Why"}, len(d.Flips), func(i int) []string {
		f := d.Flips[i]
		return []string{f.Kind + " " + diffCode(f.Namespace+"/"+f.Name), f.Old.brief(), f.New.brief(), diffCode(f.New.Message)}
	})
	return page.String()
}

type diffPage struct{ markdownPage }

func (p *diffPage) full() bool { return p.Len() > diffCommentBytes }

func (p *diffPage) scope(s ScopeDiff) {
	p.paragraph("### %s: %s", diffCode(s.Namespace+"/"+s.Name), s.summary())
	p.effects("Now allowed", s.Gains)
	p.effects("No longer allowed", s.Losses)
	p.table([]string{"Setting", "Old", "New", "Effect"}, len(s.Settings), func(i int) []string {
		setting := s.Settings[i]
		return []string{
			diffCode(setting.Field), cmp.Or(diffCode(setting.Old), unset), cmp.Or(diffCode(setting.New), unset),
			direction(setting.Widens, setting.Shrinks),
		}
	})
}

func (p *diffPage) effects(title string, effects []RuleEffect) {
	p.table([]string{title + ", for example", "For", "Cause"}, len(effects), func(i int) []string {
		e := effects[i]
		return []string{cmp.Or(diffCode(e.Example), noExample), e.purpose(), e.cause() + " " + diffCode(e.Rule)}
	})
}

func (p *diffPage) table(header []string, rows int, cells func(row int) []string) {
	if rows == 0 {
		return
	}
	p.header(header...)
	for i := range rows {
		if i == diffTableRows || p.full() {
			p.paragraph("And %d more. `-o text` lists all.", rows-i)
			return
		}
		p.row(cells(i)...)
	}
}

// diffCode is cellCode, cut so that a comment has room for many cells.
func diffCode(s string) string { return cellCode(text.Cut(text.Line(s), diffCellBytes)) }

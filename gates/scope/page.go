package scope

import (
	"slices"
	"strings"

	"scopegate.io/scopegate/gates/internal/urlpath"
)

// pagesOf returns a host rule for the page of each asset deny that has a query. Other queries are
// welcome there, so these rules stand only against that query, and a crawl that would get to the page.
func pagesOf(denies []rule) []rule {
	var pages []rule
	for i := range denies {
		if queryOf(denies[i].asset) == "" {
			continue
		}
		if page, path := atHostOf(&denies[i]); page != nil {
			page.paths, page.onePage = []string{path}, true
			pages = append(pages, *page)
		}
	}
	return pages
}

// queryOf returns an id from its ? or #.
func queryOf(id string) string {
	if start := strings.IndexAny(id, "?#"); start >= 0 {
		return id[start:]
	}
	return ""
}

// deniedPages applies the rules of pagesOf. A Finding is one place, and is held to an asset's id alone.
func (q *question) deniedPages(pages *index) outcome {
	switch {
	case len(pages.rules) == 0, !q.target.IsSubtree() && (q.target.Query() == "" || q.action == anyPlace):
		return outcome{grade: noSay}
	case q.target.Path() == "":
		root := question{target: q.target.WithPath("/"), action: q.action}
		root.readPath()
		return root.denied(pages)
	}
	return q.denied(pages)
}

// asksFor reports whether the target, which is no crawl, may be the page with its denied query.
func (q *question) asksFor(page *rule) bool {
	if !slices.ContainsFunc(q.folded, func(reading string) bool { return urlpath.Prefix(reading) == page.paths[0] }) {
		return false
	}
	id, query := page.source.asset, urlpath.Fold(q.target.Query())
	denied := queryOf(id)
	if page.source.sparesAsset(strings.TrimSuffix(id, denied) + query) {
		return false
	}
	known, _, open := strings.Cut(query, "*")
	known, denied = decodeQuery(known), decodeQuery(denied)
	if open {
		// The unknown text may complete an escape.
		known, _, _ = strings.Cut(known, "%")
	}
	return takesIn(denied, known) || open && strings.HasPrefix(denied, known)
}

func decodeQuery(query string) string {
	return urlpath.Fold(urlpath.Decode(strings.ReplaceAll(query, "+", " ")))
}

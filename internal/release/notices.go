package main

import (
	"bytes"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "NOTICES.txt"

// goPackage is what is needed of the output of go list. The standard library has no Module.
type goPackage struct {
	Dir     string
	GoFiles []string
	Module  *goModule
}

type goModule struct {
	Path, Version, Dir string
	Main               bool
}

var (
	licenceFile = regexp.MustCompile(`(?i)^(un)?(licen[cs]e|copying)([-_][\w-]+)?(\.(md|txt))?$`)
	noticeFile  = regexp.MustCompile(`(?i)^(notice|patents|copyright)(\.(md|txt))?$`)
	copyright   = regexp.MustCompile(`Copyright (\(c\) |© )?\d{4}`)
	textBlock   = regexp.MustCompile("(?s)```text\r?\n(.*?)```")
)

// notices has texts by their titles, which hold no path of this machine.
type notices map[string]string

// gatherNotices returns the licences of all in some packages that is not tickwire's own.
func gatherNotices(root, goRoot string, packages []goPackage) ([]byte, error) {
	n := notices{}
	if err := n.addFromDocs(root); err != nil {
		return nil, err
	}
	for _, p := range packages {
		var err error
		switch m := p.Module; {
		case m == nil:
			err = n.addLicences("Go", goRoot, p.Dir)
		case m.Main:
			err = n.addFromComments(root, p)
		default:
			err = n.addLicences(m.Path+" "+m.Version, m.Dir, p.Dir)
		}
		if err != nil {
			return nil, err
		}
	}
	text := []byte("tickwire's own licence is in LICENSE. The program also holds work of others, under the terms below.\n")
	for _, title := range slices.Sorted(maps.Keys(n)) {
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), title, strings.Trim(n[title], "\r\n"))
	}
	return text, nil
}

// addLicences looks in a package's directory and each above it in its module, since a part may have its own terms.
func (n notices) addLicences(owner, top, dir string) error {
	within, err := filepath.Rel(top, dir)
	if err != nil {
		return err
	}
	licensed := false
	for last := ""; within != last; last, within = within, filepath.Dir(within) {
		entries, err := os.ReadDir(filepath.Join(top, within))
		if err != nil {
			return err
		}
		for _, e := range entries {
			isLicence := licenceFile.MatchString(e.Name())
			if e.IsDir() || !isLicence && !noticeFile.MatchString(e.Name()) {
				continue
			}
			name := filepath.Join(within, e.Name())
			text, err := os.ReadFile(filepath.Join(top, name))
			if err != nil {
				return err
			}
			n[owner+": "+filepath.ToSlash(name)], licensed = string(text), licensed || isLicence
		}
	}
	if !licensed {
		return fmt.Errorf("%s has no licence file in %s or above it, so it cannot be shipped", owner, dir)
	}
	return nil
}

// addFromComments takes the notices that stand beside borrowed tables. tickwire's own files have none.
func (n notices) addFromComments(root string, p goPackage) error {
	for _, base := range p.GoFiles {
		name := filepath.Join(p.Dir, base)
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if !bytes.Contains(source, []byte("Copyright")) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
		if err != nil {
			return err
		}
		var comments []string
		for _, comment := range file.Comments {
			comments = append(comments, comment.Text())
		}
		n.addCredits(root, name, comments)
	}
	return nil
}

// addFromDocs takes the notices that the manual quotes, of the programs that gateways follow.
func (n notices) addFromDocs(root string) error {
	entries, err := os.ReadDir(filepath.Join(root, "docs"))
	if err != nil {
		return err
	}
	for _, e := range entries {
		if filepath.Ext(e.Name()) != ".md" {
			continue
		}
		name := filepath.Join(root, "docs", e.Name())
		page, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		var blocks []string
		for _, block := range textBlock.FindAllSubmatch(page, -1) {
			blocks = append(blocks, string(block[1]))
		}
		n.addCredits(root, name, blocks)
	}
	return nil
}

func (n notices) addCredits(root, file string, texts []string) {
	if texts = slices.DeleteFunc(texts, func(text string) bool { return !copyright.MatchString(text) }); len(texts) > 0 {
		n["Credited in tickwire's "+filepath.ToSlash(strings.TrimPrefix(file, root+string(filepath.Separator)))] = strings.Join(texts, "\n")
	}
}

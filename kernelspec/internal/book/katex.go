package book

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gpnb/gpnotes/internal/atomicfile"
)

// The KaTeX that typesets the mathematics, with the hashes of its npm package
// and of the two files that a page loads.
const (
	katexVersion     = "0.16.22"
	katexPackageHash = "XCHRdUw4lf3SKBaJe4EvgqIuWwkPSo9XoeO8GjQW94Bp7TWv9hNhzZjZ+OH9yf1UmLygb7DIT5GSFQiyt16zYg=="
	katexScriptHash  = "sha384-cMkvdD8LoxVzGF/RPUKAcvmm49FQ0oxwDF3BGKtDXcEc+T1b2N+teh/OJfpU0jr6" //nolint:misspell // a hash
	katexStyleHash   = "sha384-5TcZemv2l/9On385z///+d7MSYlvIEw9FuZTIdZ14vJLqWphw7e7ZPuOiCHJcFCP"

	katexPackage = "katex-" + katexVersion + ".tgz"
	katexDir     = assetsDir + "katex/"
	katexCDN     = "https://cdn.jsdelivr.net/npm/katex@" + katexVersion + "/dist/"
)

// npmPatience is how long npm, which retries for minutes when offline, may take.
const npmPatience = time.Minute

// katexLocation is where pages load KaTeX from. A browser can check the hashes
// only of files from a server, so they are blank for the site's own copy.
type katexLocation struct{ Base, ScriptHash, StyleHash string }

// addKaTeX copies KaTeX into the site, or failing that refers pages to its CDN.
func (s *site) addKaTeX(ctx context.Context) {
	files, err := katexFiles(ctx, s.log)
	if err != nil {
		fmt.Fprintf(s.log, "The pages will load their mathematics from KaTeX's CDN, so it needs the internet.\n"+
			"For pages that work offline, export once with npm installed and online (%v).\n", err)
		s.KaTeX = &katexLocation{katexCDN, katexScriptHash, katexStyleHash}
		return
	}
	maps.Copy(s.files, files)
	s.KaTeX = &katexLocation{Base: katexDir}
}

// katexFiles returns the files of KaTeX that a site needs, by their paths in it.
func katexFiles(ctx context.Context, log io.Writer) (map[string][]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	cached := filepath.Join(cache, "gpnb", katexPackage)
	archive, err := readGenuine(cached)
	if err != nil {
		if archive, err = fetchKaTeX(ctx, log); err != nil {
			return nil, err
		}
		if err := atomicfile.WriteAll(cached, archive); err != nil {
			fmt.Fprintf(log, "KaTeX could not be kept for next time: %v\n", err)
		}
	}

	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for entries := tar.NewReader(unzipped); ; {
		entry, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		name := strings.TrimPrefix(strings.TrimPrefix(entry.Name, "package/"), "dist/")
		if name == "katex.min.js" || name == "katex.min.css" || name == "LICENSE" || path.Ext(name) == ".woff2" {
			if files[katexDir+name], err = io.ReadAll(entries); err != nil {
				return nil, err
			}
		}
	}
}

// fetchKaTeX gets the package through npm, which knows the user's registry and proxy.
func fetchKaTeX(ctx context.Context, log io.Writer) ([]byte, error) {
	if _, err := exec.LookPath("npm"); err != nil {
		return nil, errors.New("npm is not on the PATH")
	}
	dir, err := os.MkdirTemp("", "gpnb-katex")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	fmt.Fprintf(log, "Fetching KaTeX %s with npm, once, so that mathematics works offline.\n", katexVersion)
	ctx, cancel := context.WithTimeout(ctx, npmPatience)
	defer cancel()
	npm := exec.CommandContext(ctx, "npm", "pack", "--silent", "--fetch-retries=0", "katex@"+katexVersion)
	npm.Dir = dir
	if err := npm.Run(); err != nil {
		return nil, fmt.Errorf("npm pack: %w", err)
	}
	return readGenuine(filepath.Join(dir, katexPackage))
}

func readGenuine(path string) ([]byte, error) {
	archive, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if hash := sha512.Sum512(archive); base64.StdEncoding.EncodeToString(hash[:]) != katexPackageHash {
		return nil, fmt.Errorf("%s is not the published package", katexPackage)
	}
	return archive, nil
}

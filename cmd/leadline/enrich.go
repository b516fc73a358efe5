package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/leadline/leadline/internal/intake"
	"github.com/leadline/leadline/internal/service"
)

type enrichOptions struct {
	out, rejects, source string
	columns              []string
	json, dryRun, yes    bool

	format    service.Format
	overrides intake.Overrides
}

func (c *cli) enrichCommand() *cobra.Command {
	var o enrichOptions
	cmd := &cobra.Command{
		Use:   "enrich FILE",
		Short: "Enrich a CSV or xlsx file of leads and deliver them",
		Long: "Enrich a CSV or xlsx file of leads, write the result, and deliver it to the pipeline file's destinations.\n" +
			"FILE may be - for standard input. If it is interrupted, the same command goes on where it stopped.",
		Args:    cobra.ExactArgs(1),
		PreRunE: func(_ *cobra.Command, args []string) error { return o.complete(args[0]) },
		RunE:    c.working(func(ctx context.Context, s service.Service, args []string) error { return c.enrich(ctx, s, args[0], o) }),
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.out, "out", "o", "", "output `file`: .csv, .xlsx, .jsonl, or - for CSV on standard output (default: FILE with .enriched.csv)")
	flags.StringVar(&o.rejects, "rejects", "", "CSV `file` for the rejected rows, each with its line and reason")
	flags.StringVar(&o.source, "source", "", "`name` of the event or list (default: the file's name)")
	flags.StringArrayVar(&o.columns, "column", nil, "say which column holds a field, as `field=header`; may be repeated")
	flags.BoolVar(&o.dryRun, "dry-run", false, "show what the run would cost and change, and spend and write nothing")
	flags.BoolVarP(&o.yes, "yes", "y", false, fmt.Sprintf("do not ask before spending over %d credits", service.AskAbove))
	flags.BoolVar(&o.json, "json", false, "print the summary as JSON")
	return cmd
}

// complete fills in defaults and refuses what could only fail after money was spent.
func (o *enrichOptions) complete(path string) (err error) {
	name := "leads"
	if path != "-" {
		name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	o.source, o.out, o.overrides = cmp.Or(o.source, name), cmp.Or(o.out, name+".enriched.csv"), intake.Overrides{}
	for _, column := range o.columns {
		field, header, ok := strings.Cut(column, "=")
		if !ok || !slices.Contains(intake.Fields(), intake.Field(field)) {
			return usagef(`--column takes field=header, such as email="Work address"; the fields are %v`, intake.Fields())
		}
		o.overrides[intake.Field(field)] = header
	}
	switch {
	case o.out == "-" && o.json, o.rejects == "-" && (o.json || o.out == "-"):
		return usagef("only one of --json, --out - and --rejects - can use standard output")
	case sameFile(path, o.out), sameFile(path, o.rejects), sameFile(o.out, o.rejects):
		return usagef("the input, --out and --rejects must be different files")
	case o.rejects != "" && o.rejects != "-":
		if err := checkWritable(o.rejects); err != nil {
			return err
		}
	}
	o.format, err = outputFormat(o.out)
	return err
}

func (c *cli) enrich(ctx context.Context, s service.Service, path string, o enrichOptions) error {
	c.introduce(s)
	file, err := c.readLeads(path, o.overrides)
	if err != nil {
		return err
	}
	c.describe(file)
	if o.dryRun {
		return errors.Join(c.dryRun(ctx, s, file, o), file.Close())
	}
	if !o.yes && c.attended() {
		if err := c.approve(ctx, s, file, o.source); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	batch, resumed, err := s.Import(ctx, file, o.source)
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	if resumed {
		c.say("Going on with batch %s.", id(batch.ID))
	}
	if err := c.follow(ctx, s, batch.ID); err != nil {
		return err
	}
	if err := c.writeFile(o.out, func(w io.Writer) error { return s.Export(ctx, w, o.format, batch.ID) }); err != nil {
		return fmt.Errorf("write %s: %w; the leads are safe, and `leadline export --batch %d` writes them", o.out, err, batch.ID)
	}
	if o.rejects != "" {
		if err := c.writeFile(o.rejects, func(w io.Writer) error { return s.ExportRejects(ctx, w, batch.ID) }); err != nil {
			return err
		}
	}
	return c.summarise(ctx, s, batch.ID, summaryOptions{json: o.json, out: o.out, rejects: o.rejects})
}

func (c *cli) readLeads(path string, overrides intake.Overrides) (*intake.File, error) {
	in, size, name := c.stdin, int64(0), "standard input"
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		info, err := f.Stat()
		if err != nil {
			return nil, err
		}
		in, size, name = f, info.Size(), path
	}
	file, err := intake.ReadFile(in, size, overrides)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return file, nil
}

// introduce says what a run will use, before it uses it.
func (c *cli) introduce(s service.Service) {
	var providers []string
	for _, p := range s.Pipeline.Providers {
		providers = append(providers, p.Terms().Name)
	}
	model := "none, so the rules alone score and the summary is the provider's description"
	if s.Pipeline.Model != nil {
		model = s.Pipeline.Model.Name()
	}
	p := newPage(c.stderr)
	p.line("Providers\t%s", cmp.Or(strings.Join(providers, ", then "), "none"))
	p.line("Model\t%s", model)
	p.line("Destinations\t%s", cmp.Or(strings.Join(s.Config.Destinations.Named, ", "), "none"))
	p.line("Data\t%s", s.Store)
	p.Flush()
}

func (c *cli) describe(file *intake.File) {
	var read []string
	for _, column := range file.Columns {
		if column.Field != "" {
			read = append(read, fmt.Sprintf("%s=%q", column.Field, column.Header))
		}
	}
	c.say("Columns       %s", strings.Join(read, " "))
	for _, note := range file.Notes {
		c.say("Note          %s", note)
	}
}

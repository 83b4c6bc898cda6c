// Admitall is the admission benchmark's baseline: the controller's webhook server, with a handler that judges nothing.
package main

import (
	"context"
	"flag"
	"log"

	"github.com/go-logr/logr"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

func main() {
	options := webhook.Options{Host: "127.0.0.1"}
	flag.IntVar(&options.Port, "port", 0, "the port to listen on")
	flag.StringVar(&options.CertDir, "cert-dir", "", "the folder of tls.crt and tls.key")
	probe := flag.String("refuse", "", "the one name to refuse, which shows that the API server asks")
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())

	server := webhook.NewServer(options)
	server.Register("/", &admission.Webhook{
		Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
			return admission.ValidationResponse(request.Name != *probe, "")
		}),
	})
	log.Fatal(server.Start(context.Background()))
}

package service

import (
	"github.com/leadline/leadline/crm"
	"github.com/leadline/leadline/worker"
)

// keeping is one store of a destination that keeps records.
type keeping struct {
	worker.Route
	Sync *crm.Sync
}

func (s Service) keepings() (all []keeping) {
	for _, route := range s.Worker.Routes {
		if keeper, ok := route.Destination.(crm.Keeper); ok {
			for _, sync := range keeper.Syncs() {
				all = append(all, keeping{route, sync})
			}
		}
	}
	return all
}

// parallel is how many calls the store takes at once.
func (k keeping) parallel() int {
	if k.Serial {
		return 1
	}
	return 8
}

// examples adds an entry's changes to a list, until that holds enough to judge the whole by.
func examples(list []FieldChange, e crm.Entry) []FieldChange {
	const enough = 200
	for _, c := range e.Changes[:min(len(e.Changes), enough-len(list))] {
		list = append(list, FieldChange{RecordRef{e.Key, e.RemoteID}, c})
	}
	return list
}

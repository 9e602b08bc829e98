package meshtest

import "context"

// nodeStore is the network's store as one node reaches it.
type nodeStore struct{ node *Node }

func (s nodeStore) do(op, key string, operate func() error) error {
	if err := s.pass(op, key, false); err != nil {
		return err
	}
	result := operate()
	if err := s.pass(op, key, true); err != nil {
		return err
	}
	return result
}

// pass looks for a cut after the interceptor too, as that may make one or wait through one.
func (s nodeStore) pass(op, key string, done bool) error {
	intercept, err := s.state()
	if err != nil || intercept == nil {
		return err
	}
	if err := intercept(op, key, done); err != nil {
		return err
	}
	_, err = s.state()
	return err
}

func (s nodeStore) state() (func(op, key string, done bool) error, error) {
	s.node.net.mu.Lock()
	defer s.node.net.mu.Unlock()
	if !s.node.connected() {
		return nil, errCut
	}
	return s.node.intercept, nil
}

func (s nodeStore) Get(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	if err := s.do("get", key, func() error {
		value, revision, err = s.node.net.store.Get(ctx, key)
		return err
	}); err != nil {
		return nil, 0, err
	}
	return value, revision, nil
}

func (s nodeStore) Put(ctx context.Context, key string, value []byte, revision uint64) (next uint64, err error) {
	if err := s.do("put", key, func() error {
		next, err = s.node.net.store.Put(ctx, key, value, revision)
		return err
	}); err != nil {
		return 0, err
	}
	return next, nil
}

func (s nodeStore) Delete(ctx context.Context, key string, revision uint64) error {
	return s.do("delete", key, func() error { return s.node.net.store.Delete(ctx, key, revision) })
}

func (s nodeStore) List(ctx context.Context, prefix string) (keys []string, err error) {
	if err := s.do("list", prefix, func() error {
		keys, err = s.node.net.store.List(ctx, prefix)
		return err
	}); err != nil {
		return nil, err
	}
	return keys, nil
}

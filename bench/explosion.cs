// A whole Torque explosion, for timing many at once: a fireball, smoke, sparks, debris with trails,
// two delayed sub-explosions, a light and a camera shake. It lasts about two and a half seconds.
// It has no textures, since no pixels are drawn.

datablock ParticleData(BenchFlame)
{
   dragCoefficient = 2.5;
   gravityCoefficient = -0.2;
   lifetimeMS = 700;
   lifetimeVarianceMS = 200;
   spinRandomMin = -120;
   spinRandomMax = 120;
   colors[0] = "1 0.95 0.7 0.9";
   colors[1] = "1 0.5 0.1 0.6";
   colors[2] = "0.4 0.05 0 0";
   sizes[0] = 0.8;
   sizes[1] = 2.2;
   sizes[2] = 2.8;
   times[1] = 0.3;
   times[2] = 1;
};

datablock ParticleData(BenchSmoke)
{
   dragCoefficient = 1.2;
   gravityCoefficient = -0.15;
   lifetimeMS = 1600;
   lifetimeVarianceMS = 400;
   useInvAlpha = true;
   spinRandomMin = -40;
   spinRandomMax = 40;
   colors[0] = "0.3 0.25 0.2 0";
   colors[1] = "0.25 0.25 0.25 0.5";
   colors[2] = "0.4 0.4 0.4 0";
   sizes[0] = 1;
   sizes[1] = 2.5;
   sizes[2] = 4;
   times[1] = 0.2;
   times[2] = 1;
};

datablock ParticleData(BenchSpark)
{
   dragCoefficient = 0.8;
   gravityCoefficient = 0.6;
   lifetimeMS = 800;
   lifetimeVarianceMS = 300;
   colors[0] = "1 0.9 0.5 1";
   colors[1] = "1 0.3 0 0";
   sizes[0] = 0.3;
   sizes[1] = 0.1;
};

datablock ParticleData(BenchEmber)
{
   dragCoefficient = 1;
   inheritedVelFactor = 0.1;
   lifetimeMS = 600;
   lifetimeVarianceMS = 150;
   colors[0] = "1 0.6 0.2 0.8";
   colors[1] = "0.5 0.1 0 0";
   sizes[0] = 0.25;
   sizes[1] = 0.6;
};

datablock ParticleEmitterData(BenchFlames)
{
   ejectionVelocity = 5;
   velocityVariance = 3;
   thetaMax = 60;
   particles = BenchFlame;
};

datablock ParticleEmitterData(BenchSmokeColumn)
{
   ejectionPeriodMS = 10;
   ejectionVelocity = 4;
   velocityVariance = 2;
   thetaMax = 70;
   lifetimeMS = 300;
   particles = BenchSmoke;
};

datablock ParticleEmitterData(BenchSparks)
{
   ejectionPeriodMS = 2;
   ejectionVelocity = 14;
   velocityVariance = 6;
   thetaMax = 80;
   lifetimeMS = 100;
   orientParticles = true;
   particles = BenchSpark;
};

datablock ParticleEmitterData(BenchTrail)
{
   ejectionPeriodMS = 25;
   periodVarianceMS = 5;
   ejectionVelocity = 0.5;
   velocityVariance = 0.3;
   thetaMax = 30;
   particles = BenchEmber;
};

datablock DebrisData(BenchShard)
{
   emitters[0] = BenchTrail;
   lifetime = 1.8;
   lifetimeVariance = 0.1;
   elasticity = 0.4;
   numBounces = 2;
   staticOnMaxBounce = true;
};

datablock ExplosionData(BenchAftershock)
{
   delayMS = 200;
   delayVariance = 100;
   lifetimeMS = 500;
   offset = 2;
   particleEmitter = BenchFlames;
   particleDensity = 15;
   particleRadius = 0.5;
};

datablock ExplosionData(BenchExplosion)
{
   lifetimeMS = 600;
   particleEmitter = BenchFlames;
   particleDensity = 40;
   emitter[0] = BenchSmokeColumn;
   emitter[1] = BenchSparks;
   subExplosion[0] = BenchAftershock;
   subExplosion[1] = BenchAftershock;
   debris = BenchShard;
   debrisNum = 6;
   debrisNumVariance = 2;
   debrisThetaMin = 15;
   debrisThetaMax = 65;
   debrisVelocity = 9;
   debrisVelocityVariance = 3;
   lightStartRadius = 12;
   lightStartColor = "1 0.7 0.3";
   lightEndColor = "0.3 0.05 0";
   shakeCamera = true;
   camShakeAmp = "0.3 0.3 0.3";
   camShakeDuration = 0.6;
   camShakeRadius = 30;
};
